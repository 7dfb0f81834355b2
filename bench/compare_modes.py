"""Times the modes of a Gmsh mesh, with linear tets on one thread, against CalculiX."""

import argparse
import json
import os
import re
import subprocess
import sys
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import calculix_peer
from calculix_peer import Material
from job import BenchError
from undula_runs import children_cpu_seconds, measure_and_print, progress

MATERIAL = Material(young=3000, poisson=0.45, density=1040)

# C3D4 integrates mass at one point and Undula does so exactly. That moves the frequencies by up
# to 2.6% on the meshes that it has been measured on, and by less on finer ones.
AGREEMENT = 0.026

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBER_OF_CPUS")


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Figures:
    unknowns: int
    modes: int
    calculix_version: str
    undula: Cost
    calculix: Cost
    speed_ratio: float
    largest_difference: float
    """Relative, between the two programs' frequencies."""
    format: int = 1


def run_on_one_thread(command: list[str], folder: Path) -> tuple[str, Cost]:
    """The output and the cost of a whole process."""
    # CalculiX has variables of its own that override OpenMP's.
    environment = {key: value for key, value in os.environ.items() if "CCX_NPROC" not in key}
    environment |= dict.fromkeys(THREAD_VARIABLES, "1")
    # A child's peak memory starts at its parent's, so the small GNU time is its parent.
    peak_file = folder / "peak"
    start = children_cpu_seconds()
    done = subprocess.run(
        ["time", "--format=%M", f"--output={peak_file}", *command],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    cpu_seconds = children_cpu_seconds() - start
    if done.returncode != 0:
        output = (done.stderr or done.stdout).strip()
        raise BenchError(f"{command[0]} exited with {done.returncode}:\n{output}")
    return done.stdout, Cost(cpu_seconds, 1024 * int(peak_file.read_text()))


def measure(program: Path, mesh: Path, count: int, folder: Path) -> Figures:
    calculix_peer.write_job(folder / "job.inp", mesh, MATERIAL, count)

    progress("Undula")
    command = [str(program.resolve()), "modes", str(mesh.resolve()), f"--count={count}"]
    command += [f"--{name}={value}" for name, value in asdict(MATERIAL).items()]
    command += ["--order=1", "--backend=cpu", "--threads=1", "--no-cache", "--json"]
    output, ours = run_on_one_thread(command, folder)
    report = json.loads(output)

    progress("CalculiX")
    output, theirs = run_on_one_thread(["ccx", "-i", "job"], folder)
    if "*ERROR" in output:
        raise BenchError(f"CalculiX failed:\n{output[output.index('*ERROR') :].strip()}")
    reference = calculix_peer.read_frequencies(folder / "job.dat", count)

    pairs = zip(report["frequencies_hz"], reference, strict=True)
    difference = max(abs(hertz / expected - 1) for hertz, expected in pairs)
    if not difference <= AGREEMENT:
        raise BenchError(
            f"the frequencies differ by up to {difference:.1%}, more than the {AGREEMENT:.1%} that "
            "the two mass rules account for on a fine mesh"
        )
    version = re.search(r"CalculiX Version ([\d.]+)", output)
    ratio = theirs.cpu_seconds / ours.cpu_seconds
    return Figures(
        report["unknowns"], count, version[1] if version else "", ours, theirs, ratio, difference
    )


def print_table(figures: Figures) -> None:
    print(f"{figures.modes} modes of {figures.unknowns:,} unknowns; linear tets, one thread\n")
    print(f"{'':16}{'CPU seconds':>12}{'peak memory':>14}")
    peer = f"CalculiX {figures.calculix_version}"
    for name, cost in (("Undula", figures.undula), (peer, figures.calculix)):
        print(f"{name:16}{cost.cpu_seconds:12.2f}{cost.peak_bytes / 1e6:11,.0f} MB")
    print(
        f"\nCalculiX / Undula:  {figures.speed_ratio:.1f}"
        f"\nFrequencies differ: by at most {figures.largest_difference:.2%}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench --modes", description=__doc__)
    parser.add_argument("mesh", type=Path, help="of one connected part")
    parser.add_argument("--undula", type=Path, required=True, help="the program")
    parser.add_argument("--count", type=int, default=32, help="elastic modes")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.count < 1:
        parser.error("at least one mode is needed")
    return measure_and_print(
        partial(measure, options.undula, options.mesh, options.count), print_table, options.json
    )


if __name__ == "__main__":
    sys.exit(main())
