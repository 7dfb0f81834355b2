"""Writes a free body's frequency analysis for CalculiX, and reads its result."""

import re
from dataclasses import dataclass
from pathlib import Path

import meshio
import numpy as np

from job import BenchError

RIGID_MODES = 6

# Against the first elastic mode, a rigid one's frequency is rounding error.
RIGID_SHARE = 1e-2


@dataclass(frozen=True)
class Material:
    young: float
    poisson: float
    density: float


def write_job(path: Path, mesh_file: Path, material: Material, count: int) -> None:
    """The solver and its tolerance are CalculiX's defaults, and no mode shape is written."""
    try:
        mesh = meshio.gmsh.read(mesh_file)
    except (OSError, ValueError, meshio.ReadError) as error:
        raise BenchError(f"{mesh_file} cannot be read as a Gmsh mesh: {error}") from error
    blocks = [cells.data[:, :4] for cells in mesh.cells if cells.type.startswith("tetra")]
    if not blocks:
        raise BenchError(f"{mesh_file} has no tets")
    tets = np.concatenate(blocks)
    inverted = np.linalg.det(mesh.points[tets[:, 1:]] - mesh.points[tets[:, :1]]) < 0
    tets[inverted] = tets[inverted][:, [1, 0, 2, 3]]

    # CalculiX reads 20 characters of a number.
    lines = ["*NODE"]
    for node in np.unique(tets):
        lines.append(f"{node + 1}," + ",".join(f"{value:.12e}" for value in mesh.points[node]))
    lines.append("*ELEMENT, TYPE=C3D4, ELSET=BODY")
    lines += [",".join(map(str, (number, *tet))) for number, tet in enumerate(tets + 1, start=1)]
    lines += ["*MATERIAL, NAME=SOLID", "*ELASTIC", f"{material.young:e},{material.poisson:e}"]
    lines += ["*DENSITY", f"{material.density:e}", "*SOLID SECTION, ELSET=BODY, MATERIAL=SOLID"]
    lines += ["*STEP", "*FREQUENCY", str(RIGID_MODES + count), "*END STEP"]
    path.write_text("\n".join(lines) + "\n")


def read_frequencies(path: Path, count: int) -> list[float]:
    """Of the elastic modes, in Hz."""
    # The first table has a mode's number, eigenvalue, rad/s, Hz and imaginary rad/s.
    table = path.read_text().split("P A R T I C I P A T I O N")[0]
    rows = re.findall(r"^ *\d+ +\S+E\S+ +\S+ +(\S+) +\S+ *$", table, flags=re.MULTILINE)
    hertz = [float(text) for text in rows]
    elastic = [value for value in hertz if value > RIGID_SHARE * hertz[-count:][0]]
    if len(elastic) < count or len(hertz) != RIGID_MODES + count:
        raise BenchError(f"CalculiX found {len(elastic)} of {count} elastic modes")
    return elastic[:count]
