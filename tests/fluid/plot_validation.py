"""Draws the curves that undula_fluid_validation writes: plot_validation.py CURVES.csv OUT.png"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

from matplotlib.figure import Figure

Curves = dict[str, tuple[list[float], list[float]]]
STYLES = {"cut-cell": "-", "voxel": "--"}


def read_curves(path: Path) -> Curves:
    curves: Curves = defaultdict(lambda: ([], []))
    for name, at, value in csv.reader(path.read_text().splitlines()):
        curves[name][0].append(float(at))
        curves[name][1].append(float(value))
    return curves


def draw(curves: Curves) -> Figure:
    figure = Figure(figsize=(12, 3.8), layout="constrained")
    cavity, settling, rising = (figure.add_subplot(1, 3, place) for place in (1, 2, 3))

    for colour, name, label in (
        ("C0", "u", "horizontal, upwards"),
        ("C1", "v", "vertical, across"),
    ):
        cavity.plot(*curves[f"cavity {name}"], color=colour, label=label)
        cavity.plot(*curves[f"ghia {name}"], "o", color=colour, fillstyle="none")
    cavity.set(title="Cavity at Re 100; circles: Ghia et al.", xlabel="place", ylabel="velocity")

    oils = [name.split()[-1] for name in curves if name.startswith("settling voxel")]
    for index, oil in enumerate(oils):
        for kind, style in STYLES.items():
            label = f"{oil} Pa s" if kind == "cut-cell" else ""
            settling.plot(*curves[f"settling {kind} {oil}"], style, color=f"C{index}", label=label)
        settling.axhline(curves[f"peak voxel {oil}"][1][0], color=f"C{index}", linestyle=":")
    settling.set(title="Settling; dashed: voxels; dotted: measured peak", xlabel="s", ylabel="m/s")

    for kind, style in STYLES.items():
        rising.plot(*curves[f"rising {kind}"], style, label=kind)
    rising.set(title="Rising through water, density ratio 0.1", xlabel="s", ylabel="m/s")

    for axes in (cavity, settling, rising):
        axes.legend(fontsize="small")
        axes.grid(alpha=0.3)
    return figure


if __name__ == "__main__":
    draw(read_curves(Path(sys.argv[1]))).savefig(sys.argv[2], dpi=90)
