"""Compares what libundula.so exports with what Clang finds declared in the public headers."""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Node = dict[str, Any]

FUNCTIONS = {
    "FunctionDecl",
    "CXXMethodDecl",
    "CXXConstructorDecl",
    "CXXDestructorDecl",
    "CXXConversionDecl",
}
# Any of these means that a host compiles the function itself, or cannot call it.
NOT_LINKED = ("inline", "constexpr", "explicitlyDefaulted", "explicitlyDeleted", "pure")


@dataclass
class Api:
    required: set[str] = field(default_factory=set)
    optional: set[str] = field(default_factory=set)  # Private members, and facts about classes.
    errors: set[str] = field(default_factory=set)


def output_of(command: list[str], text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def demangle(symbols: set[str]) -> set[str]:
    """The variants of a constructor or destructor become one name."""
    return set(output_of(["c++filt"], "\n".join(symbols)).splitlines())


def declarations(clang: str, include: Path) -> Iterator[Node]:
    source = "".join(f'#include "{header}"\n' for header in sorted(include.rglob("*.h*")))
    command = [clang, "-std=c++20", "-fsyntax-only", f"-I{include}", "-x", "c++", "-"]
    text = output_of(
        [*command, "-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=undula"], source
    )
    for start in re.finditer(r"^\{", text, re.MULTILINE):
        yield json.JSONDecoder().raw_decode(text, start.start())[0]


def collect(node: Node, scope: str, api: Api, accessible: bool = True) -> None:
    kind, inner = node["kind"], node.get("inner", [])
    name = scope + node.get("name", "")
    if node.get("isImplicit"):
        return
    if kind == "NamespaceDecl":
        for child in inner:
            collect(child, f"{name}::", api)
    elif kind == "CXXRecordDecl" and node.get("completeDefinition"):
        api.optional |= {f"{fact} for {name}" for fact in ("vtable", "typeinfo", "typeinfo name")}
        if any(re.search(r"[Ee]rror$", base["type"]["qualType"]) for base in node.get("bases", [])):
            api.errors.add(f"typeinfo for {name}")
        access = "private" if node["tagUsed"] == "class" else "public"
        for child in inner:
            access = child["access"] if child["kind"] == "AccessSpecDecl" else access
            collect(child, f"{name}::", api, accessible and access != "private")
    elif kind in FUNCTIONS:
        has_body = any(child["kind"] == "CompoundStmt" for child in inner)
        if not has_body and not any(node.get(mark) for mark in NOT_LINKED):
            (api.required if accessible else api.optional).add(node["mangledName"])
    elif kind == "VarDecl" and node.get("storageClass") == "extern":
        api.required.add(node["mangledName"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clang")
    parser.add_argument("include", type=Path)
    parser.add_argument("library")
    arguments = parser.parse_args()

    api = Api()
    for node in declarations(arguments.clang, arguments.include.resolve()):
        collect(node, "", api)
    required = demangle(api.required) | api.errors

    listing = output_of(["nm", "--dynamic", "--defined-only", arguments.library])
    # A symbol of the kind A is the name of a version.
    symbols = [line.split()[2] for line in listing.splitlines() if line.split()[1] != "A"]
    exported = demangle({symbol.partition("@")[0] for symbol in symbols})

    faults = [f"not exported: {name}" for name in required - exported]
    faults += [f"not public: {name}" for name in exported - required - demangle(api.optional)]
    faults += [f"without a version: {symbol}" for symbol in symbols if "@@UNDULA_" not in symbol]
    print(*sorted(faults), f"{len(required)} declared, {len(exported)} exported", sep="\n")
    return 1 if faults or not required else 0


if __name__ == "__main__":
    sys.exit(main())
