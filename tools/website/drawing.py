"""Runs in a lesson's kernel: write each picture and each explorer's frames as files.

The cell's output then says where they are. Files are named by their contents, so a browser never
mixes those of two builds.
"""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from IPython import get_ipython
from IPython.display import display
from PIL import Image

from bnlab import claims
from bnlab.experiments import in_parallel
from bnlab.explorers import Explorer
from bnlab.explorers.engine.svg import with_own_ids
from bnlab.figures.picture import NARROW, Picture, redrawn
from website import training

PICTURE, EXPLORER, CLAIM = (
    f"application/x.bnlab.{k}+json" for k in ("picture", "explorer", "claim")
)
SAVED = "saved outputs"  # in the metadata of a lesson that was not run
MANY_FRAMES, SHARES = 1000, 16
LETTERS_PER_FILE = 300_000  # of frames, before they are compressed


def draw_into(folder: str, trained: str = "", light: bool = False) -> None:
    """From now on, this kernel shows pictures and explorers by writing them to `folder`.

    What it trains is kept in `trained`, or is taken from there.
    """
    keep = partial(training.keep_in, Path(trained or folder, "trained"), light)
    keep()
    formatter = get_ipython().display_formatter.mimebundle_formatter
    formatter.for_type(Picture, partial(_picture, Path(folder)))
    formatter.for_type(Explorer, partial(_explorer, Path(folder), keep=keep))
    claims.show = lambda line: display({CLAIM: {"line": line}}, raw=True)


def use_saved(notebook: Any, folder: Path) -> None:
    """In place of a run: write the pictures that are saved in the notebook to `folder`."""
    notebook.metadata[SAVED] = True
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "text" in output:  # a progress bar ends by returning to the start of its line
                output.text = re.sub(r".*\r.*\n?", "", output.text)
            if png := output.get("data", {}).get("image/png"):
                alt = output.metadata["image/png"]["alt"]
                output.data = {PICTURE: {"alt": alt, "wide": _still(folder, png)}}


def short_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _picture(folder: Path, picture: Picture) -> dict[str, Any]:
    both = picture, redrawn(picture, NARROW)
    wide, narrow = (_still(folder, each._repr_mimebundle_()[0]["image/png"]) for each in both)
    return {PICTURE: {"alt": picture.alt, "wide": wide, "narrow": narrow}}


def _still(folder: Path, encoded: str) -> dict[str, Any]:
    png = base64.b64decode(encoded)
    name = f"pictures/{short_hash(png)}.png"
    (folder / "pictures").mkdir(exist_ok=True)
    (folder / name).write_bytes(png)
    across, down = Image.open(folder / name).size
    return {"file": name, "width": across // 2, "height": down // 2}


def _explorer(
    folder: Path, explorer: Explorer, keep: Callable[[], None] = lambda: None
) -> dict[str, Any]:
    controls = [
        {"kind": c.kind, "label": c.label, "names": c.names, "start": c.values.index(c.start)}
        for c in explorer.controls.values()
    ]
    both = explorer, redrawn(explorer, NARROW)
    wide, narrow = map(partial(_layout, folder), both, _frames(*both, keep))
    walk, layouts = _walk(explorer), {"wide": wide, "narrow": narrow}
    return {EXPLORER: {"alt": explorer.picture.alt, "controls": controls, "walk": walk, **layouts}}


def _walk(explorer: Explorer) -> list[tuple[int, int, str, str]]:
    """Each control at its ends and its middle, with the frames. The tests make the same moves."""
    state, moves = {}, []
    for number, (name, control) in enumerate(explorer.controls.items()):
        for stop in (0, len(control.values) - 1, len(control.values) // 2):
            state[name] = control.values[stop]
            moves.append((number, stop, control.names[stop], explorer.frame(**state)))
    return moves


def _frames(wide: Explorer, narrow: Explorer, keep: Callable[[], None]) -> list[list[str]]:
    """Every frame in each layout. If there are many, each core draws its share anew."""
    states, make = list(wide.states()), vars(wide).get("_again")
    if len(states) < MANY_FRAMES or make is None:
        return [[each.frame(**state) for state in states] for each in (wide, narrow)]

    def draw(share: list[dict[str, Any]]) -> list[list[str]]:
        keep()
        both = (fresh := make()), redrawn(fresh, NARROW)
        return [[each.frame(**state) for state in share] for each in both]

    size = len(states) // SHARES + 1
    shares = in_parallel(draw, [states[at : at + size] for at in range(0, len(states), size)])
    return [[frame for share in shares for frame in share[layout]] for layout in (0, 1)]


def _layout(folder: Path, explorer: Explorer, drawn: list[str]) -> dict[str, Any]:
    background = explorer.background()
    mark = short_hash(background.encode())[:6]
    frames = [with_own_ids(frame, mark) for frame in drawn]
    name = f"frames/{short_hash(''.join(frames).encode())}"
    per_file = max(1, LETTERS_PER_FILE // max(map(len, frames)))
    (folder / name).mkdir(parents=True, exist_ok=True)
    for number, first in enumerate(range(0, len(frames), per_file)):
        text = json.dumps(frames[first : first + per_file], ensure_ascii=False)
        # Not named .gz: some hosts would have the browser unpack that, and others would not.
        (folder / name / f"{number}.bin").write_bytes(gzip.compress(text.encode(), mtime=0))
    return {
        "background": with_own_ids(background, f"{mark}b"),
        "frame": with_own_ids(explorer.frame(), mark),
        "folder": name,
        "per_file": per_file,
    }
