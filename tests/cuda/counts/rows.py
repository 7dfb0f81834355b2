"""Runs undula_kernel_counts, and gives its counts as one row for each job and kernel."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def times(counts: Json) -> float:
    """How often each byte was moved."""
    return ratio(counts["total"], counts["distinct"])


@dataclass(frozen=True)
class Row:
    """`counts` is a KernelCounts of tests/cuda_emulator/counts/counts.hpp."""

    job: str
    kernel: str
    counts: Json

    @property
    def name(self) -> str:
        return self.kernel.split("<")[0]

    @property
    def requests(self) -> int:
        return sum(traffic["requests"] for _, traffic in self.counts["places"])

    def sectors(self, kind: str = "sectors") -> tuple[int, int]:
        """Touched, and ideal."""
        parts = [traffic[kind] for _, traffic in self.counts["places"]]
        return sum(part["touched"] for part in parts), sum(part["ideal"] for part in parts)


def run_jobs(build: Path) -> list[Json]:
    environment = os.environ | {
        "UNDULA_CACHE_DIR": str(build / "test-cache"),
        "UNDULA_EMULATOR_SEED": "0",
    }
    program = build / "bin/undula_kernel_counts"
    done = subprocess.run([program], env=environment, stdout=subprocess.PIPE, check=True)
    return list(json.loads(done.stdout))


def rows_of(jobs: list[Json]) -> list[Row]:
    rows: list[Row] = []
    for job in jobs:
        busy = {row.kernel for row in rows if row.counts["written"]["total"]}
        rows += [
            Row(job["name"], kernel, counts)
            for kernel, counts in job["counts"].items()
            if (job["kind"] != "rest" or kernel not in busy) and not kernel.endswith("<double>")
        ]
    return rows
