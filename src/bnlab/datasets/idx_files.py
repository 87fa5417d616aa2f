"""Read IDX files, the format in which MNIST and Fashion-MNIST are published.

A file starts with two zero bytes, a code for the type (8 is one byte per value), the number of
axes, and each axis's length in four bytes. The values follow.
"""

import gzip
import math
import struct
import zlib
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from bnlab.inputs import Array
from bnlab.words import Phrases, say

PIECE = 1 << 20  # bytes read at a time, while the file is measured against its header
HOLDS: Phrases = {
    "fewer": "{path} promises {promised:,} values but holds only {held:,}: it is truncated.",
    "more": "{path} promises {promised:,} values but holds more.",
}


def read_idx(path: Path, axes: int) -> Array:
    """Read a file of bytes with that many axes."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            header = file.read(4 + 4 * axes)
            if len(header) < 4 + 4 * axes or header[:4] != bytes([0, 0, 8, axes]):
                kind = say("labels") if axes == 1 else say("images")
                raise ValueError(
                    say("{path} does not start like an IDX file of {kind}.", path=path, kind=kind)
                )
            shape = struct.unpack(f">{axes}I", header[4:])
            promised = math.prod(shape)
            held = _count_bytes(file, stop_after=promised)
            if held != promised:
                kind = "fewer" if held < promised else "more"
                raise ValueError(say(HOLDS[kind], path=path, promised=promised, held=held))
            if promised == 0:
                raise ValueError(
                    say(
                        "{path} is empty: its header gives the shape {shape}.",
                        path=path,
                        shape=shape,
                    )
                )
            file.seek(len(header))
            return np.frombuffer(file.read(), np.uint8).reshape(shape)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(
            say("{path} is truncated, damaged or not gzipped: {error}", path=path, error=error)
        ) from error


def _count_bytes(file: BufferedIOBase, stop_after: int) -> int:
    count = 0
    while count <= stop_after and (piece := file.read(PIECE)):
        count += len(piece)
    return count
