"""Makes the tables of docs/kernel-counts.md. scripts/kernel-counts explains the options."""

import argparse
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from bars import Miss, emulated_misses, kernels_in, spills
from ptxas import TARGET, Resources, read_resources
from rows import Row, ratio, rows_of, run_jobs, times

ROOT = Path(__file__).resolve().parents[3]
PAGE = ROOT / "docs/kernel-counts.md"
MARK = "<!-- scripts/kernel-counts --write replaces all that follows. -->\n"


def table(header: Sequence[str], lines: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        texts = [f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells]
        return "| " + " | ".join(texts) + " |\n"

    return line(header) + "|---" * len(header) + "|\n" + "".join(map(line, lines))


def miss_table(misses: list[Miss]) -> str:
    lines = [(miss.bar, miss.subject, miss.found) for miss in misses]
    return table(["Bar", "Where", "Found"], lines) if misses else "None.\n"


def traffic_table(rows: list[Row]) -> str:
    def cells(row: Row) -> list[object]:
        counts = row.counts
        touched, ideal = row.sectors()
        return [
            row.job,
            f"`{row.name}`",
            counts["launches"],
            *(f"{counts[way]['distinct']:,}; {counts[way]['total']:,}" for way in ways),
            f"{ratio(touched, row.requests):.1f}; {ratio(ideal, row.requests):.1f}",
            f"{ratio(touched, ideal):.2f}",
            f"{ratio(*row.sectors('record_sectors')):.2f}",
            f"{ratio(counts['lane_accesses'], counts['warp_accesses']):.1f}",
        ]

    ways = ("read", "written")
    header = ["Job", "Kernel", "Launches", "Read: distinct; total", "Written: distinct; total"]
    header += ["Sectors per request; ideal", "Ratio", "Ratio by records", "Busy lanes"]
    return table(header, map(cells, rows))


def resource_table(resources: dict[str, Resources], rows: list[Row]) -> str:
    def cells(kernel: str) -> list[object]:
        used = resources[kernel]
        dynamic = [row.counts["dynamic_shared_bytes"] for row in rows if row.kernel == kernel]
        return [
            f"`{kernel}`",
            used.registers,
            used.stack,
            f"{used.spill_stores:,}; {used.spill_loads:,}",
            f"{used.shared:,}" + (f" + {max(dynamic):,}" if any(dynamic) else ""),
        ]

    header = ["Kernel", "Registers", "Stack", "Spills: stores; loads", "Shared: static + dynamic"]
    return table(header, map(cells, sorted(resources)))


def source_lines(plugin: Path, offsets: list[int]) -> dict[int, str]:
    """Of those offsets that lie in the backend's own code."""
    command = ["addr2line", "-e", str(plugin)]
    text = "\n".join(map(hex, offsets))
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    found = (re.search(r".*/((?:core|cuda)/\S+:\d+)", line) for line in done.stdout.splitlines())
    return {offset: line[1] for offset, line in zip(offsets, found, strict=True) if line}


def line_table(row: Row, plugin: Path) -> str:
    """The lines that waste most sectors and, if bytes are written again, those that write most."""
    places = row.counts["places"]
    lines = source_lines(plugin, list({call for place, _ in places for call in place["calls"]}))
    sums: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for place, traffic in places:
        path = " < ".join([lines[call] for call in place["calls"] if call in lines][:3])
        key = ("write" if place["writes"] else "read", path)
        sums[key].update(traffic["sectors"], bytes=traffic["bytes"])
    waste = Counter({key: part["touched"] - part["ideal"] for key, part in sums.items()})
    worst = [key for key, _ in (+waste).most_common(8)]
    if times(row.counts["written"]) > 1:
        written = Counter({key: part["bytes"] for key, part in sums.items() if key[0] == "write"})
        worst += [key for key, _ in written.most_common(4) if key not in worst]
    return table(
        ["Access", "Line, and its callers", "Bytes", "Sectors", "Ideal"],
        ([*key, *(sums[key][part] for part in ("bytes", "touched", "ideal"))] for key in worst),
    )


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("build", type=Path)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--write", action="store_true")
    mode.add_argument("--lines", nargs="+", metavar="KERNEL")
    mode.add_argument("--test", action="store_true", help="fail on a miss that the page lacks")
    options = parser.parse_args()

    kernels = kernels_in(ROOT / "cuda")
    if unknown := set(options.lines or []) - kernels:
        parser.error(f"cuda/ has no kernel named {', '.join(sorted(unknown))}")
    jobs = run_jobs(options.build)
    rows = rows_of(jobs)
    misses = list(emulated_misses(jobs, rows, kernels))
    if options.test:
        new = [
            miss for miss in misses if f"| {miss.bar} | {miss.subject} |" not in PAGE.read_text()
        ]
        print(f"Misses that {PAGE.name} does not list:\n{miss_table(new)}")
        return 1 if new else 0
    if options.lines:
        plugin = options.build / "lib/libundula_cuda_checked.so"
        for row in (row for row in rows if row.name in options.lines):
            print(f"{row.job}: `{row.name}`\n\n{line_table(row, plugin)}")
        return 0

    resources = read_resources(options.build)
    if absent := kernels - {kernel.split("<")[0] for kernel in resources}:
        sys.exit(
            f"error: ptxas has reported nothing for {TARGET} on {', '.join(sorted(absent))}. "
            "CMAKE_CUDA_ARCHITECTURES must include 90, and a compiler cache must keep messages."
        )
    misses += spills(resources)
    text = (
        f"\n## Misses\n\n{miss_table(misses)}"
        f"\n## Global memory and lanes\n\n{traffic_table(rows)}"
        f"\n## Registers and local memory for {TARGET}\n\n{resource_table(resources, rows)}"
    )
    if options.write:
        PAGE.write_text(PAGE.read_text().split(MARK)[0] + MARK + text)
        return 0
    print(text.strip())
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
