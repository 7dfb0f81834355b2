"""Times a lid-driven cavity against OpenFOAM's icoFoam, one thread each."""

import argparse
import math
import sys
import tempfile
import tomllib
from pathlib import Path

import numpy as np

import icofoam_peer
from icofoam_peer import Cavity
from job import BenchError
from undula_runs import Undula, progress

# Of the two velocity fields' difference, root mean square, over the lid's speed. The schemes differ
# most in the corners under the lid.
AGREEMENT = 0.005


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


def compare(undula: Undula) -> None:
    cavity = read_cavity(undula.scene)
    cells = math.prod(cavity.cells)
    peers = {}
    for solver in icofoam_peer.PRESSURE_SOLVERS:
        progress(f"icoFoam with {solver}")
        case = undula.scratch / solver
        icofoam_peer.write_case(case, cavity, solver)
        icofoam_peer.run_tool(case, "blockMesh")
        peers[solver] = icofoam_peer.run_tool(case, "icoFoam")
    best = min(peers, key=lambda solver: peers[solver][0])
    reference = icofoam_peer.last_velocity(undula.scratch / best, cavity)

    rows = [(f"icoFoam, {solver}", *peers[solver], 0.0) for solver in peers]
    device = ""
    for precision in ("double", "single"):
        progress(f"Undula in {precision} precision")
        run = undula.run(1, "--precision", precision)
        device = run.report["device"]
        velocity = np.load(undula.results / "fluid_velocity.npy")[0, -1]
        squares = np.sum((velocity - reference) ** 2, axis=-1)
        difference = math.sqrt(np.mean(squares)) / math.hypot(*cavity.lid_velocity)
        if not difference <= AGREEMENT:
            raise BenchError(f"the two flows differ by {difference:.2%} of the lid's speed")
        rows.append((f"Undula, {precision}", run.cpu_seconds, run.peak_bytes, difference))

    grid = " x ".join(str(count) for count in cavity.cells)
    print(f"{device}; {grid} cells, {cavity.steps} steps, one thread, whole processes\n")
    print(f"{'':16}{'CPU s':>8}{'times faster':>14}{'bytes per cell':>16}{'flow differs by':>17}")
    for name, seconds, peak_bytes, difference in rows:
        ratio = peers[best][0] / seconds
        differs = f"{difference:.3%}" if name.startswith("Undula") else ""
        print(f"{name:16}{seconds:8.2f}{ratio:14.1f}{peak_bytes / cells:16.0f}{differs:>17}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--undula", type=Path, required=True)
    parser.add_argument("scene", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            compare(Undula(arguments.undula, arguments.scene, Path(scratch)))
        except BenchError as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
