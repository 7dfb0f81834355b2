"""What the kernels are held to. docs/kernel-counts.md says why."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ptxas import Resources
from rows import Json, Row, ratio, times

MOST_SECTORS = 1.25  # Times the ideal.

# They go through whole arrays in order.
STREAMING = {
    "add_earlier_tiles",
    "advance_instances",
    "assign_codes",
    "bound_centres",
    "check_coordinates",
    "clear_arrays",
    "copy_blocks",
    "copy_sample_list",
    "expand_bodies",
    "expand_modes",
    "gather_coordinates",
    "pack_given_faces",
    "place_vertices",
    "project_forces",
    "read_instances",
    "scan_tiles",
    "take_vertices",
    "write_instances",
}

# They advance a state.
STEPPING = {"advance_instances", "step_crowds", "step_tanks", "step_worlds"}


@dataclass(frozen=True)
class Miss:
    bar: str
    subject: str
    found: str


def kernels_in(folder: Path) -> set[str]:
    pattern = r"__global__ void\s+(?:__launch_bounds__\(.*?\)\s+)?(\w+)\("
    return {name for file in folder.glob("*.cu") for name in re.findall(pattern, file.read_text())}


def subject_of(row: Row) -> str:
    return f"{row.job}: `{row.name}`"


def emulated_misses(jobs: list[Json], rows: list[Row], kernels: set[str]) -> Iterator[Miss]:
    for name in sorted((kernels | STREAMING | STEPPING) - {row.name for row in rows}):
        yield Miss("Counted", f"`{name}`", "No job launches it")
    for job in jobs:
        if job["kind"] == "step" and (job["host_waits"] or job["allocations"]):
            found = f"{job['host_waits']} waits, {job['allocations']} allocations"
            yield Miss("Queued", job["name"], found)
    for row in rows:
        if row.name in STREAMING and (excess := ratio(*row.sectors())) > MOST_SECTORS:
            yield Miss("Sectors", subject_of(row), f"{excess:.2f} times the ideal")
    for row in rows:
        reads, writes = times(row.counts["state_read"]), times(row.counts["written"])
        if row.name in STEPPING and max(reads, writes) > 1:
            yield Miss("State", subject_of(row), f"Read {reads:.2f} times, written {writes:.2f}")


def spills(resources: dict[str, Resources]) -> Iterator[Miss]:
    for kernel, used in sorted(resources.items()):
        if used.spill_stores or used.spill_loads:
            found = f"{used.spill_stores:,} bytes of stores, {used.spill_loads:,} of loads"
            yield Miss("Spills", f"`{kernel}`", found)
