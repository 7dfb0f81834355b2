"""Measures a large sweep: its memory, what writing its frames costs, and two ranks against one."""

import argparse
import filecmp
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from job import BenchError
from undula_runs import measure_and_print, progress

SHORT = ("--set", "simulation.duration=0.2", "--set", "output.every=0.02")
POSITIONS = ("--set", 'output.fields=["position"]')
WHOLE_SHARE = 40  # The runs of the scene's whole duration have this many times fewer worlds.
NO_FRAMES = ("--set", "output.fields=[]")

# On this machine alone, over shared memory and the loopback.
LOCAL_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}


@dataclass(frozen=True)
class Timing:
    """Of the whole command, from outside, and what the run itself counts as writing."""

    seconds: float
    peak_bytes: float
    write_seconds: float


@dataclass(frozen=True)
class Figures:
    worlds: int
    tenth: Timing
    with_frames: Timing
    without_frames: Timing
    one_rank: Timing
    two_ranks: Timing
    whole_one_rank: Timing
    whole_two_ranks: Timing


@dataclass(frozen=True)
class Case:
    worlds: int
    options: tuple[str, ...]
    ranks: int = 0
    length: tuple[str, ...] = SHORT

    def run(self, program: Path, scene: Path, folder: Path) -> Timing:
        shutil.rmtree(folder, ignore_errors=True)
        os.sync()
        peak_file = folder.with_suffix(".peak")
        # A child's peak memory starts at its parent's, so the small GNU time is its parent.
        command = ["time", "--format=%M", f"--output={peak_file}"]
        if self.ranks > 0:
            command += ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(self.ranks)]
        command += [str(program), "run", str(scene), "--backend", "cpu", "--json"]
        command += ["--out", str(folder), "--worlds", str(self.worlds), *self.length, *self.options]
        start = time.perf_counter()
        done = subprocess.run(
            command, capture_output=True, text=True, check=False, env=os.environ | LOCAL_MPI
        )
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise BenchError(f"undula exited with {done.returncode}:\n{done.stderr.strip()}")
        written = json.loads(done.stdout)["seconds"]["write"]
        return Timing(seconds, 1024 * int(peak_file.read_text()), written)


def median_of(timings: list[Timing]) -> Timing:
    return Timing(
        statistics.median(timing.seconds for timing in timings),
        statistics.median(timing.peak_bytes for timing in timings),
        statistics.median(timing.write_seconds for timing in timings),
    )


def measure(program: Path, scene: Path, scratch: Path, worlds: int, repeats: int) -> Figures:
    one_thread = (*POSITIONS, "--threads", "1")
    cases = {
        "tenth": Case(worlds // 10, POSITIONS),
        "with_frames": Case(worlds, POSITIONS),
        "without_frames": Case(worlds, NO_FRAMES),
        "one_rank": Case(worlds, one_thread, ranks=1),
        "two_ranks": Case(worlds, one_thread, ranks=2),
        "whole_one_rank": Case(max(1, worlds // WHOLE_SHARE), one_thread, ranks=1, length=()),
        "whole_two_ranks": Case(max(1, worlds // WHOLE_SHARE), one_thread, ranks=2, length=()),
    }
    Case(1, NO_FRAMES).run(program, scene, scratch / "warm")  # Puts the modes in the cache.
    timings: dict[str, list[Timing]] = {name: [] for name in cases}
    for repeat in range(repeats):  # In turns, so that a machine's drift affects all alike.
        progress(f"round {repeat + 1} of {repeats}")
        for name, case in cases.items():
            timings[name].append(case.run(program, scene, scratch / name))
    for name in ("one_rank", "two_ranks"):
        for file in ("position.npy", "summary.csv"):
            if not filecmp.cmp(scratch / name / file, scratch / "with_frames" / file, False):
                raise BenchError(f"{file} of the case {name} differs")
    return Figures(worlds, **{name: median_of(found) for name, found in timings.items()})


def print_table(figures: Figures) -> None:
    full, bare, tenth = figures.with_frames, figures.without_frames, figures.tenth
    one, two = figures.one_rank, figures.two_ranks
    print(f"{figures.worlds:,} worlds for 0.2 s, with positions every 20 ms")
    print(
        f"Peak memory:  {full.peak_bytes / 1e6:.1f} MB, {full.peak_bytes / tenth.peak_bytes:.2f}"
        " times that of a tenth of the worlds"
    )
    print(
        f"Writing:      {full.seconds:.2f} s with frames and {bare.seconds:.2f} s without:"
        f" {full.seconds / bare.seconds - 1:+.1%}; stepping waited {full.write_seconds:.2f} s"
        " for all reading and writing"
    )
    print(
        f"Ranks:        {one.seconds:.2f} s on one and {two.seconds:.2f} s on two, of one thread"
        f" each: {one.seconds / two.seconds:.2f} times as fast, with the same bytes"
    )
    one, two = figures.whole_one_rank, figures.whole_two_ranks
    print(f"{max(1, figures.worlds // WHOLE_SHARE):,} worlds for the scene's whole duration")
    print(
        f"Ranks:        {one.seconds:.2f} s on one and {two.seconds:.2f} s on two:"
        f" {one.seconds / two.seconds:.2f} times as fast"
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench --sweep", description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--undula", type=Path, required=True, help="the program")
    parser.add_argument("--worlds", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3, help="runs of each case")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.worlds < 10 or options.repeats < 1:
        parser.error("at least ten worlds and one repeat are needed")
    job = partial(
        measure, options.undula, options.scene, worlds=options.worlds, repeats=options.repeats
    )
    return measure_and_print(job, print_table, options.json)


if __name__ == "__main__":
    sys.exit(main())
