"""Reads what keep_ptxas_report.sh kept of a build."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

TARGET = "sm_90"


@dataclass
class Resources:
    """Sizes are in bytes: of one thread's stack, of spill instructions, and for one block."""

    registers: int = 0
    stack: int = 0
    spill_stores: int = 0
    spill_loads: int = 0
    shared: int = 0


def short_names(symbols: list[str]) -> list[str]:
    """As the emulator names kernels, such as `step_worlds<float>`."""
    names = subprocess.run(
        ["c++filt"], input="\n".join(symbols), capture_output=True, text=True, check=True
    ).stdout
    noise = r"^void |\(anonymous namespace\)::|undula::(cuda::)?"
    return [re.sub(noise, "", name).split("(")[0] for name in names.splitlines()]


def largest(pattern: str, text: str) -> int:
    return max(map(int, re.findall(pattern, text)), default=0)


def total(pattern: str, text: str) -> int:
    return sum(map(int, re.findall(pattern, text)))


def read_resources(build: Path) -> dict[str, Resources]:
    """By kernel. The functions that a kernel calls follow it in a report, and count as its own."""
    found: dict[str, Resources] = {}
    for report in sorted((build / "cuda").rglob("*.ptxas")):
        for entry in report.read_text().split("Compiling entry function ")[1:]:
            _, symbol, _, target, text = entry.split("'", 4)
            if target == TARGET and "undula" in symbol:
                found[symbol] = Resources(
                    registers=largest(r"Used (\d+) registers", text),
                    stack=largest(r"(\d+) bytes (?:cumulative )?stack", text),
                    spill_stores=total(r"(\d+) bytes spill stores", text),
                    spill_loads=total(r"(\d+) bytes spill loads", text),
                    shared=largest(r"(\d+) bytes smem", text),
                )
    return dict(zip(short_names(list(found)), found.values(), strict=True))
