"""Sets up a lid-driven cavity for OpenFOAM's icoFoam, runs it and reads its velocities."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from job import BenchError
from undula_runs import children_cpu_seconds

PRESSURE_SOLVERS = {
    "GAMG": "solver GAMG; smoother DIC; nCellsInCoarsestLevel 10;",
    "PCG": "solver PCG; preconditioner DIC;",
}
DEBIAN_FOLDER = "/usr/share/openfoam"


@dataclass(frozen=True)
class Cavity:
    size: tuple[float, ...]
    cells: tuple[int, ...]
    lid_velocity: tuple[float, ...]
    kinematic_viscosity: float
    dt: float
    steps: int
    tolerance: float


def vector(values: tuple[float, ...]) -> str:
    return f"({' '.join(str(value) for value in values)})"


def write(path: Path, kind: str, body: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    header = f"FoamFile {{ version 2.0; format ascii; class {kind}; object {path.name}; }}"
    path.write_text(f"{header}\n{body}\n")


def write_case(case: Path, cavity: Cavity, pressure_solver: str) -> None:
    """Second-order central differences and two pressure correctors, as in icoFoam's tutorial."""
    x, y, z = cavity.size
    corners = [(a, b, c) for c in (0, z) for a, b in ((0, 0), (x, 0), (x, y), (0, y))]
    write(
        case / "system/blockMeshDict",
        "dictionary",
        f"""vertices ({" ".join(vector(corner) for corner in corners)});
        blocks (hex (0 1 2 3 4 5 6 7) {vector(cavity.cells)} simpleGrading (1 1 1));
        defaultPatch {{ name walls; type wall; }}
        boundary (lid {{ type wall; faces ((4 5 6 7)); }});""",
    )
    write(
        case / "system/controlDict",
        "dictionary",
        f"""application icoFoam; startFrom startTime; startTime 0; stopAt endTime;
        endTime {cavity.dt * cavity.steps}; deltaT {cavity.dt};
        writeControl timeStep; writeInterval {cavity.steps}; writeFormat binary;""",
    )
    write(
        case / "system/fvSchemes",
        "dictionary",
        """ddtSchemes { default Euler; } gradSchemes { default Gauss linear; }
        divSchemes { default Gauss linear; } laplacianSchemes { default Gauss linear orthogonal; }
        interpolationSchemes { default linear; } snGradSchemes { default orthogonal; }""",
    )
    pressure = f"{PRESSURE_SOLVERS[pressure_solver]} tolerance {cavity.tolerance};"
    write(
        case / "system/fvSolution",
        "dictionary",
        f"""solvers {{ p {{ {pressure} relTol 0.05; }} pFinal {{ {pressure} relTol 0; }}
        U {{ solver smoothSolver; smoother symGaussSeidel; tolerance 1e-5; relTol 0; }} }}
        PISO {{ nCorrectors 2; nNonOrthogonalCorrectors 0; pRefCell 0; pRefValue 0; }}""",
    )
    write(case / "constant/transportProperties", "dictionary", f"nu {cavity.kinematic_viscosity};")
    write(
        case / "0/U",
        "volVectorField",
        f"""dimensions [0 1 -1 0 0 0 0]; internalField uniform (0 0 0);
        boundaryField {{ lid {{ type fixedValue; value uniform {vector(cavity.lid_velocity)}; }}
        walls {{ type noSlip; }} }}""",
    )
    write(
        case / "0/p",
        "volScalarField",
        """dimensions [0 2 -2 0 0 0 0]; internalField uniform 0;
        boundaryField { lid { type zeroGradient; } walls { type zeroGradient; } }""",
    )


def run_tool(case: Path, program: str) -> tuple[float, int]:
    """Returns its CPU seconds and its peak memory in bytes."""
    peak_file = case / "peak"
    environment = {"WM_PROJECT_DIR": DEBIAN_FOLDER, **os.environ}
    command = ["time", "--format=%M", f"--output={peak_file}", program, "-case", str(case)]
    start = children_cpu_seconds()
    done = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
    if done.returncode != 0:
        output = (done.stdout + done.stderr)[-2000:]
        raise BenchError(f"{program} exited with {done.returncode}:\n{output}")
    return children_cpu_seconds() - start, 1024 * int(peak_file.read_text())


def last_velocity(case: Path, cavity: Cavity) -> NDArray[np.float64]:
    """At the cells' centres, as [X, Y, Z, 3]."""
    last = max(case.glob("*/U"), key=lambda path: float(path.parent.name)).read_bytes()
    start = last.index(b"(", last.index(b"internalField")) + 1
    values = np.frombuffer(last, np.float64, 3 * int(np.prod(cavity.cells)), start)
    return values.reshape(*reversed(cavity.cells), 3).transpose(2, 1, 0, 3)
