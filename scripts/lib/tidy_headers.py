"""Precompiles the system headers that most files share: clang-tidy spends its time on them."""

import shutil
import subprocess
from collections import Counter
from concurrent.futures import Executor
from pathlib import Path

COMPILER = "clang++-22"
STANDARD = (
    *("algorithm", "array", "cmath", "cstdint", "filesystem", "functional", "map", "memory"),
    *("optional", "ranges", "span", "string", "string_view", "vector"),
)
# Each header is added where the flag shows that the target uses its library.
BY_FLAG = {"-DFMT_SHARED": "fmt/core.h", "-DGTEST_HAS_PTHREAD=1": "gmock/gmock.h"}
FILES_TO_PAY_OFF = 4


def header_flags(flags: list[str]) -> tuple[str, ...]:
    """The flags that can change what those headers mean."""
    prefixes = ("-std=", "-m", "-fopenmp", "-DNDEBUG", "-D_")
    return tuple(sorted(flag for flag in flags if flag.startswith(prefixes) or flag in BY_FLAG))


def precompile(flags: tuple[str, ...], output: Path) -> list[str]:
    headers = [*STANDARD, *(header for flag, header in BY_FLAG.items() if flag in flags)]
    source = output.with_suffix(".hpp")
    source.write_text("".join(f"#include <{header}>\n" for header in headers))
    options = ["-x", "c++-header", "-fpch-instantiate-templates", *flags]
    subprocess.run([COMPILER, *options, source, "-o", output], check=True)
    return ["-include-pch", str(output)]


def shared_headers(
    flags: dict[Path, list[str]], folder: Path, pool: Executor
) -> dict[Path, list[str]]:
    """More flags for each file that gains from them. The headers are kept in `folder`."""
    if shutil.which(COMPILER) is None:
        return {}
    kinds = {file: header_flags(its_flags) for file, its_flags in flags.items()}
    made = {
        kind: pool.submit(precompile, kind, folder / f"{index}.pch")
        for index, (kind, count) in enumerate(Counter(kinds.values()).items())
        if count >= FILES_TO_PAY_OFF
    }
    return {file: made[kind].result() for file, kind in kinds.items() if kind in made}
