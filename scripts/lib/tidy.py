"""Runs clang-tidy once on each file, however many times the build compiles it."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tidy_headers import shared_headers

TAKES_A_VALUE = ("-I", "-isystem", "-include", "-D", "-U")


@dataclass(frozen=True)
class Command:
    flags: list[str]
    nvcc: bool


def parsing_flags(command: str) -> list[str]:
    """Keeps the flags that decide what the source means; clang rejects many of the others."""
    kept: list[str] = []
    words = iter(shlex.split(command)[1:])
    for word in words:
        if word in TAKES_A_VALUE:
            value = next(words)
            if not value.endswith("cmake_pch.hxx"):  # Precompiled by GCC, which clang cannot read.
                kept += [word, value]
        elif word.startswith("-isystem="):  # nvcc's spelling
            kept += word.split("=", 1)
        elif word.startswith((*TAKES_A_VALUE, "-std=", "-march=", "-mavx", "-mfma", "-fopenmp")):
            kept.append(word)
    return kept


def read_commands(build: Path) -> dict[Path, Command]:
    """One command for each file. A kernel's emulated one wins: it parses in less time."""
    commands: dict[Path, Command] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["directory"], entry["file"]).resolve()
        if file not in commands or commands[file].nvcc:
            compiler = Path(shlex.split(entry["command"])[0])
            commands[file] = Command(parsing_flags(entry["command"]), compiler.name == "nvcc")
    return commands


def cuda_root(build: Path) -> str:
    """Where the Toolkit is, or an empty string for a build without it."""
    for line in (build / "CMakeCache.txt").read_text().splitlines():
        if line.startswith("UNDULA_CUDA_ROOT:"):
            return line.partition("=")[2]
    return ""


def nearest_command(file: Path, commands: dict[Path, Command]) -> Command:
    """The file's own command or, if this build leaves it out, that of its nearest neighbour."""
    if file in commands:
        return commands[file]
    alike = [other for other in commands if other.suffix == file.suffix] or list(commands)
    return commands[max(alike, key=lambda other: len(os.path.commonpath([file, other])))]


def tidy(file: Path, command: Command, toolkit: str, headers: list[str]) -> bool:
    language = ["-x", "c++"]
    if command.nvcc:
        language = ["-x", "cuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={toolkit}"]
        # From CUDA 13, Thrust and CUB are in a folder that only nvcc searches by itself.
        language += ["-isystem", f"{toolkit}/include/cccl"]
    result = subprocess.run(
        ["clang-tidy-22", "--quiet", file, "--", *language, *headers, *command.flags],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    if result.returncode != 0:
        print(f"clang-tidy failed on {file}:\n{result.stdout}", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="a configured build folder")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()

    commands = read_commands(arguments.build)
    toolkit = cuda_root(arguments.build)
    files = [file.resolve() for file in arguments.files]
    if not toolkit:
        print("Without the CUDA Toolkit, clang-tidy checks only the files that the build compiles")
        files = [file for file in files if file in commands]
    # The longest first, so that no core waits for one of them at the end.
    files.sort(key=lambda file: file.stat().st_size, reverse=True)
    chosen = {file: nearest_command(file, commands) for file in files}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.jobs) as pool:
        host_flags = {file: command.flags for file, command in chosen.items() if not command.nvcc}
        headers = shared_headers(host_flags, Path(folder), pool)
        clean = list(
            pool.map(lambda file: tidy(file, chosen[file], toolkit, headers.get(file, [])), files)
        )
    print(f"clang-tidy: {sum(clean)} of {len(files)} files are clean")
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
