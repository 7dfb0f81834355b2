"""Runs the `undula` program and measures it from outside."""

import csv
import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

from job import BenchError, Floats, Job, read_job, read_throw

Figures = TypeVar("Figures")


@dataclass(frozen=True)
class Run:
    report: dict[str, Any]
    cpu_seconds: float
    """Of the whole process: start-up, set-up, steps and writing."""
    peak_bytes: int

    @property
    def body_steps(self) -> int:
        return int(self.report["worlds"] * len(self.report["bodies"]) * self.report["steps"])


@dataclass(frozen=True)
class FirstRun:
    """What a peer needs in order to do the same."""

    report: dict[str, Any]
    job: Job
    summary: list[dict[str, str]]

    @property
    def max_penetration(self) -> float:
        return max(float(row["max_penetration"]) for row in self.summary)

    def throws(self, most: int) -> list[Floats]:
        """Spread over the batch, since the first worlds of a grid are a corner of it."""
        worlds = len(self.summary)
        count = min(most, worlds)
        return [read_throw(self.job, self.summary[i * worlds // count]) for i in range(count)]


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class Undula:
    program: Path
    scene: Path
    scratch: Path

    @property
    def results(self) -> Path:
        """The results of the latest run."""
        return self.scratch / "results"

    def run(self, threads: int, *options: str) -> Run:
        # A child's peak memory starts at its parent's, so the small GNU time is its parent.
        peak_file = self.scratch / "peak"
        command = ["time", "--format=%M", f"--output={peak_file}", str(self.program), "run"]
        command += [str(self.scene), "--backend", "cpu", "--threads", str(threads), "--json"]
        command += ["--out", str(self.results), "--overwrite", *options]
        start = children_cpu_seconds()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        cpu_seconds = children_cpu_seconds() - start
        if done.returncode != 0:
            raise BenchError(f"undula exited with {done.returncode}:\n{done.stderr.strip()}")
        return Run(json.loads(done.stdout), cpu_seconds, 1024 * int(peak_file.read_text()))

    def first_run(self) -> FirstRun:
        progress("A first run, for the throws and to fill the cache of modes")
        report = self.run(1).report
        job = read_job(self.scene)
        if report["steps"] != job.steps:
            raise BenchError(f"Undula took {report['steps']} steps, but a peer would {job.steps}")
        with (self.results / "summary.csv").open(newline="") as file:
            return FirstRun(report, job, list(csv.DictReader(file)))

    def bytes_per_world(self, worlds: int, duration: float) -> float:
        """What each further world of one chunk adds to the peak resident memory."""
        short = ("--set", f"simulation.duration={duration}", "--set", "output.fields=[]")
        one, many = (
            self.run(2, "--worlds", str(count), "--chunk", str(count), *short)
            for count in (1, worlds)
        )
        return (many.peak_bytes - one.peak_bytes) / (worlds - 1)


def measure_and_print(
    measure: Callable[[Path], Figures], print_table: Callable[[Figures], None], as_json: bool
) -> int:
    """Gives `measure` a scratch folder, and returns the exit status. Figures are a dataclass."""
    try:
        with tempfile.TemporaryDirectory() as scratch:
            figures = measure(Path(scratch))
    except BenchError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    if as_json:
        print(json.dumps(figures, default=asdict, indent=2))
    else:
        print_table(figures)
    return 0
