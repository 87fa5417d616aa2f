"""The benchmarks. Each section prints tables of docs/performance.md, with these functions."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def against(value: float, target: float) -> tuple[object, str]:
    return (target, "met" if value <= target else "**missed**") if target else ("none", "")


def target_row(label: str, value: float, target: float) -> None:
    row(label, f"{value:.3g}", *against(value, target))


def ratio_row(
    label: str, ours: float, other: float, unit: str, target: float = 0, decimals: int = 0
) -> None:
    both = (f"{x:,.{decimals}f} {unit}" for x in (ours, other))
    row(label, *both, f"{ours / other:.2f}", *against(ours / other, target))
