"""Run the example in a docstring as a reader would paste it."""

import doctest
import struct


def write_files(folder):
    """Those that the examples read. Their numbers are invented."""
    (folder / "my_images").mkdir()
    for part in ("train", "t10k"):
        images = struct.pack(">4I", 0x803, 1, 28, 28) + bytes(784)
        (folder / "my_images" / f"{part}-images-idx3-ubyte").write_bytes(images)
        labels = struct.pack(">2I", 0x801, 1) + bytes(1)
        (folder / "my_images" / f"{part}-labels-idx1-ubyte").write_bytes(labels)


def run_example(thing, names=None):
    """Fail unless `thing` has an example that gives what it says. Return the names that it set."""
    example = doctest.DocTestParser().get_doctest(
        thing.__doc__, names or {}, thing.__name__, None, 0
    )
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    result = runner.run(example, clear_globs=False)
    assert result.attempted > 0, f"{thing.__name__} has no example."
    assert result.failed == 0
    return example.globs
