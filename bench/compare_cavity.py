"""Times a lid-driven cavity against OpenFOAM's icoFoam, one thread each."""

import argparse
import math
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import icofoam_peer
from icofoam_peer import Cavity
from job import BenchError
from undula_runs import Undula, measure_and_print, progress

# Of the two velocity fields' difference, root mean square, over the lid's speed. The schemes differ
# most in the corners under the lid.
AGREEMENT = 0.005


@dataclass(frozen=True)
class Side:
    name: str
    cpu_seconds: float
    peak_bytes: int
    difference: float = 0
    """From the fastest peer's flow."""


@dataclass(frozen=True)
class Figures:
    device: str
    cavity: Cavity
    peers: list[Side]
    undula: list[Side]

    @property
    def cell_count(self) -> int:
        return math.prod(self.cavity.cells)

    @property
    def fastest_peer(self) -> Side:
        return fastest(self.peers)


def fastest(sides: list[Side]) -> Side:
    return min(sides, key=lambda side: side.cpu_seconds)


def read_cavity(path: Path) -> Cavity:
    scene = tomllib.loads(path.read_text())
    fluid, simulation = scene["fluid"], scene["simulation"]
    return Cavity(
        size=tuple(fluid["size"]),
        cells=tuple(round(edge / fluid["cell"]) for edge in fluid["size"]),
        lid_velocity=tuple(fluid["lid_velocity"]),
        kinematic_viscosity=fluid["viscosity"] / fluid["density"],
        dt=simulation["dt"],
        steps=round(simulation["duration"] / simulation["dt"]),
        tolerance=fluid["tolerance"],
    )


def measure(undula: Undula, agreement: float = AGREEMENT) -> Figures:
    cavity = read_cavity(undula.scene)
    peers = []
    for solver in icofoam_peer.PRESSURE_SOLVERS:
        progress(f"icoFoam with {solver}")
        case = undula.scratch / solver
        icofoam_peer.write_case(case, cavity, solver)
        icofoam_peer.run_tool(case, "blockMesh")
        peers.append(Side(solver, *icofoam_peer.run_tool(case, "icoFoam")))
    reference = icofoam_peer.last_velocity(undula.scratch / fastest(peers).name, cavity)

    ours = []
    device = ""
    for precision in ("double", "single"):
        progress(f"Undula in {precision} precision")
        run = undula.run(1, "--precision", precision)
        device = run.report["device"]
        velocity = np.load(undula.results / "fluid_velocity.npy")[0, -1]
        squares = np.sum((velocity - reference) ** 2, axis=-1)
        difference = math.sqrt(np.mean(squares)) / math.hypot(*cavity.lid_velocity)
        if not difference <= agreement:
            raise BenchError(f"the two flows differ by {difference:.2%} of the lid's speed")
        ours.append(Side(precision, run.cpu_seconds, run.peak_bytes, difference))
    return Figures(device, cavity, peers, ours)


def print_table(figures: Figures) -> None:
    grid, steps = " x ".join(map(str, figures.cavity.cells)), figures.cavity.steps
    print(f"{figures.device}; {grid} cells, {steps} steps, one thread, whole processes\n")
    print(f"{'':16}{'CPU s':>8}{'times faster':>14}{'bytes per cell':>16}{'flow differs by':>17}")
    for program, sides in (("icoFoam", figures.peers), ("Undula", figures.undula)):
        for side in sides:
            name, seconds = f"{program}, {side.name}", side.cpu_seconds
            ratio = figures.fastest_peer.cpu_seconds / seconds
            memory = side.peak_bytes / figures.cell_count
            differs = f"{side.difference:.3%}" if program == "Undula" else ""
            print(f"{name:16}{seconds:8.2f}{ratio:14.1f}{memory:16.0f}{differs:>17}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--undula", type=Path, required=True)
    parser.add_argument("scene", type=Path)
    arguments = parser.parse_args()
    return measure_and_print(
        lambda scratch: measure(Undula(arguments.undula, arguments.scene, scratch)),
        print_table,
        False,
    )


if __name__ == "__main__":
    sys.exit(main())
