"""Folders of IDX files, good and bad. The images are invented."""

import gzip
import struct
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bnlab import datasets

IMAGES = np.arange(0, 240, 10, dtype=np.uint8).reshape(4, 2, 3)
LABELS = np.uint8([0, 1, 2, 1])
TRAIN_IMAGES, TRAIN_LABELS = "train-images-idx3-ubyte", "train-labels-idx1-ubyte"
TEST_IMAGES, TEST_LABELS = "t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte"


def encode(array, shape=None):
    shape = shape or array.shape
    return struct.pack(f">4B{len(shape)}I", 0, 0, 8, len(shape), *shape) + array.tobytes()


def write(folder, zipped=False, **replaced):
    arrays = {
        TRAIN_IMAGES: IMAGES,
        TRAIN_LABELS: LABELS,
        TEST_IMAGES: IMAGES[2:],
        TEST_LABELS: LABELS[2:],
    }
    for name, content in ({name: encode(a) for name, a in arrays.items()} | replaced).items():
        if content is not None:
            (folder / (name + ".gz" * zipped)).write_bytes(
                gzip.compress(content) if zipped else content
            )
    return folder


@pytest.mark.parametrize("zipped", [False, True])
def test_pixels_are_scaled_and_the_split_is_kept(tmp_path, zipped):
    data = datasets.idx(str(write(tmp_path, zipped)))
    assert data.x_train.dtype == np.float32
    assert_allclose(data.x_train, IMAGES.reshape(4, 6) / 255)
    assert_array_equal(data.x_val, data.x_train[2:])
    assert_array_equal(data.y_val, [2, 1])


def test_the_spelling_with_a_dot_is_found(tmp_path):
    for path in list(write(tmp_path).iterdir()):
        path.rename(tmp_path / path.name.replace("-idx", ".idx"))
    assert len(datasets.idx(tmp_path).x_train) == 4


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (TEST_LABELS, None, "neither"),
        (TRAIN_IMAGES, encode(IMAGES)[:-1], "truncated"),
        (TRAIN_IMAGES, encode(IMAGES) + b"x", "holds more"),
        (TRAIN_IMAGES, encode(IMAGES)[:9], "does not start like"),
        (TRAIN_IMAGES, encode(IMAGES[:0]), "empty"),
        (TRAIN_LABELS, encode(IMAGES), "IDX file of labels"),
        (TRAIN_LABELS, encode(LABELS[:3]), "3 labels"),
        (TEST_IMAGES, encode(IMAGES[2:].reshape(2, 3, 2)), "size"),
    ],
)
def test_a_bad_file_is_named(tmp_path, zipped, name, content, cause):
    with pytest.raises((ValueError, FileNotFoundError), match=cause) as caught:
        datasets.idx(write(tmp_path, zipped, **{name: content}))
    assert name in str(caught.value)


def test_a_broken_download_is_named(tmp_path):
    path = write(tmp_path, zipped=True) / f"{TRAIN_IMAGES}.gz"
    for content in (path.read_bytes()[:-12], b"<html>Not found</html>"):
        path.write_bytes(content)
        with pytest.raises(ValueError, match=f"{TRAIN_IMAGES}.gz is truncated, damaged"):
            datasets.idx(tmp_path)


@pytest.mark.parametrize("zipped", [False, True])
def test_a_boastful_header_allocates_nothing(tmp_path, zipped):
    write(tmp_path, zipped, **{TRAIN_IMAGES: encode(IMAGES, shape=(1_000_000, 28, 28))})
    tracemalloc.start()
    with pytest.raises(ValueError, match="promises 784,000,000 values but holds only 24"):
        datasets.idx(tmp_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3_000_000


def prefixed(folder, prefix, **replaced):
    """EMNIST's names: a prefix, and "test" for "t10k"."""
    write(folder, zipped=True, **replaced)
    for path in list(folder.glob("t*")):
        path.rename(folder / (prefix + path.name.replace("t10k", "test")))


@pytest.mark.parametrize("given", [".", "MNIST", "MNIST/raw", f"MNIST/raw/{TRAIN_IMAGES}"])
def test_torchvision_layout(tmp_path, given):
    raw = tmp_path / "MNIST" / "raw"
    raw.mkdir(parents=True)
    write(write(raw), zipped=True)  # it keeps each file both ways
    assert_array_equal(datasets.idx(tmp_path / given).y_val, [2, 1])


def test_emnist_layout(tmp_path):
    prefixed(tmp_path, "emnist-digits-")
    assert_array_equal(datasets.idx(tmp_path).y_val, [2, 1])

    prefixed(tmp_path, "emnist-letters-", **{TEST_LABELS: encode(LABELS[:2])})
    with pytest.raises(ValueError, match="holds 2 data sets") as caught:
        datasets.idx(tmp_path)
    choices = [line.strip() for line in str(caught.value).splitlines()[1:]]
    assert [datasets.idx(choice).y_val.tolist() for choice in choices] == [[2, 1], [0, 1]]


@pytest.mark.parametrize(("given", "advice"), [(".", "unpack"), ("gone", "does not exist")])
def test_a_place_without_the_files_gets_advice(tmp_path, given, advice):
    with pytest.raises(FileNotFoundError, match=advice):
        datasets.idx(tmp_path / given)


def test_halving_averages_squares_of_four_pixels():
    image, label = np.arange(16.0)[None], [0]
    small = datasets.halved(datasets.Dataset(image, label, 2 * image, label))
    assert small.x_train.tolist() == [[2.5, 4.5, 10.5, 12.5]]
    assert small.x_val.tolist() == [[5, 9, 21, 25]]
    with pytest.raises(ValueError, match=r"even side.*\(9,\)"):
        datasets.halved(datasets.Dataset(image[:, :9], label, image[:, :9], label))
