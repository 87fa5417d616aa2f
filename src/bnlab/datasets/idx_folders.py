"""Find the four IDX files of a data set in a folder, and load them."""

import os
import re
from collections import defaultdict
from itertools import chain, product
from pathlib import Path

import numpy as np

from bnlab.datasets.dataset import Dataset
from bnlab.datasets.idx_files import read_idx
from bnlab.words import say

# Such as train-images-idx3-ubyte, t10k-labels.idx1-ubyte or emnist-digits-test-images-idx3-ubyte.gz
NAME = re.compile(r"(|[^.].*-)(train|t10k|test)-(images|labels)[-.]idx[13]-ubyte(?:\.gz)?")

Files = dict[tuple[str, str], Path]  # such as files["train", "images"]


def idx(folder: str | Path) -> Dataset:
    """Load the IDX files of full MNIST, Fashion-MNIST or the like, gzipped or not.

    They may be up to two folders down. If there are several data sets, give one file of the set.
    Pixels are scaled to between 0 and 1. The published test set becomes the validation set.

    >>> from bnlab import datasets
    >>> datasets.idx("my_images").x_train.shape[1]  # your own folder, of 28 × 28 images
    784
    """
    files = _find(Path(os.path.expanduser(folder)))
    arrays, sizes = [], []
    for part in ("train", "t10k"):
        image_file, label_file = files[part, "images"], files[part, "labels"]
        images, labels = read_idx(image_file, axes=3), read_idx(label_file, axes=1)
        if len(images) != len(labels):
            raise ValueError(
                say(
                    "{image_file} has {count:,} images, but {name} has {labels:,} labels.",
                    image_file=image_file,
                    count=len(images),
                    name=label_file.name,
                    labels=len(labels),
                )
            )
        sizes.append(images.shape[1:])
        arrays += [images.reshape(len(images), -1) / np.float32(255), labels]
    if sizes[0] != sizes[1]:
        raise ValueError(
            say(
                "{files} has images of size {sizes}, but {name} has {other_size}.",
                files=files["train", "images"],
                sizes=sizes[0],
                name=files["t10k", "images"].name,
                other_size=sizes[1],
            )
        )
    return Dataset(*arrays)


def _find(place: Path) -> Files:
    """The files of the one data set that `place` holds or belongs to."""
    if place.is_file():
        sets = [files for files in _sets(place.parent) if _prefix(place) == _prefix_of(files)]
    elif place.is_dir():
        below = (path for path in chain(place.glob("*"), place.glob("*/*")) if path.is_dir())
        sets = _sets(place) or [files for folder in sorted(below) for files in _sets(folder)]
    else:
        raise FileNotFoundError(
            say("{place} does not exist. Give the folder with the IDX files.", place=place)
        )
    if not sets:
        raise FileNotFoundError(
            say(
                "Found no file named like train-images-idx3-ubyte at {place}. Give the folder "
                "with the IDX files. If they came in a zip or tar archive, unpack that first.",
                place=place,
            )
        )
    if len(sets) > 1:
        choices = "".join(f"\n    {min(files.values())}" for files in sets)
        raise ValueError(
            say(
                "{place} holds {count} data sets. Give one of these files:{choices}",
                place=place,
                count=len(sets),
                choices=choices,
            )
        )
    (files,) = sets
    for part, kind in product(("train", "t10k"), ("images", "labels")):
        if (part, kind) not in files:
            name = f"{_prefix_of(files)}{part}-{kind}-idx{3 if kind == 'images' else 1}-ubyte"
            folder = min(files.values()).parent
            raise FileNotFoundError(
                say("{folder} has neither {name} nor {name}.gz.", folder=folder, name=name)
            )
    return files


def _sets(folder: Path) -> list[Files]:
    """The IDX files in this folder, grouped by how their names begin."""
    by_prefix: dict[str, Files] = defaultdict(dict)
    for path in sorted(folder.glob("*-ubyte*")):
        if (match := NAME.fullmatch(path.name)) and path.is_file():
            prefix, part, kind = match.groups()
            by_prefix[prefix].setdefault(("train" if part == "train" else "t10k", kind), path)
    return list(by_prefix.values())


def _prefix(path: Path) -> str | None:
    match = NAME.fullmatch(path.name)
    return match[1] if match else None


def _prefix_of(files: Files) -> str | None:
    return _prefix(min(files.values()))
