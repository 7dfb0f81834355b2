"""Runs the `undula` program and measures it from outside."""

import json
import resource
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from job import BenchError


@dataclass(frozen=True)
class Run:
    report: dict[str, Any]
    cpu_seconds: float
    """Of the whole process: start-up, set-up, steps and writing."""
    peak_bytes: int

    @property
    def body_steps(self) -> int:
        return int(self.report["worlds"] * len(self.report["bodies"]) * self.report["steps"])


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

    def bytes_per_world(self, worlds: int, duration: float) -> float:
        """What each further world of one chunk adds to the peak resident memory."""
        short = ("--set", f"simulation.duration={duration}", "--set", "output.fields=[]")
        one, many = (
            self.run(2, "--worlds", str(count), "--chunk", str(count), *short)
            for count in (1, worlds)
        )
        return (many.peak_bytes - one.peak_bytes) / (worlds - 1)
