"""The style sheet that fits an explorer to its window, and to a dark theme."""

import re

import numpy as np
from matplotlib.colors import to_hex, to_rgb

from bnlab.figures.picture import WIDE
from bnlab.figures.style import METHODS

DARK = ':is([data-jp-theme-light="false"], html[theme="dark"])'  # JupyterLab's mark, and Colab's
PAPER = 0x11 / 255  # JupyterLab's dark background

LAYOUT = f"""
.bnlab-explorer {{ width: 100%; max-width: {WIDE}px; }}
.bnlab-layer {{ margin: 0 !important; min-width: 0; }}
.bnlab-layer svg {{ display: block; width: 100%; height: auto; }}
.bnlab-frame {{ pointer-events: none; }}
.bnlab-frame text {{ pointer-events: auto; }}
.bnlab-explorer .bnlab-value {{ flex: none; min-width: 64px; margin: 0 0 0 8px; }}
.bnlab-notice {{ place-self: center; z-index: 1; }}
.bnlab-working {{ color: #ffffff; background: #333333; padding: 8px 16px; border-radius: 4px; }}
.bnlab-explorer:has(.bnlab-working) .bnlab-frame {{ opacity: 0.25; }}
.bnlab-error {{ color: #8a1c1c; background: #fdecec; padding: 4px 8px; }}
"""


def style_sheet(svg: str) -> str:
    """The rules for an explorer in a notebook, which draws `svg`."""
    return LAYOUT + dark_rules(svg, DARK)


def dark_rules(svg: str, mark: str) -> str:
    """Under the selector `mark`, lighten the colours of `svg`, and any method's colour besides."""
    colors = {*re.findall("(?:fill|stroke): (#[0-9a-f]{6})", svg)}
    colors |= {to_hex(style.color) for style in METHODS.values()}
    return "\n".join(
        f'{mark} .bnlab-layer [style*="{part}: {color}"] {{ {part}: {on_dark(color)} !important; }}'
        for color in sorted(colors)
        for part in ("fill", "stroke")
    )


def on_dark(color: str) -> str:
    """Greys swap light for dark. Colours keep their hue, and the darker ones are lightened."""
    rgb = np.array(to_rgb(color))
    if np.ptp(rgb) == 0:
        rgb = PAPER + (1 - rgb) * (0.93 - PAPER)
    else:
        lightness = rgb @ [0.3, 0.59, 0.11]
        rgb += (1 - rgb) * max(0, 0.55 - lightness) / (1 - lightness)
    return to_hex(tuple(rgb))
