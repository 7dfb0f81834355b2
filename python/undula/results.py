"""Opens result folders. It needs only NumPy, and maps arrays instead of reading them."""

import csv
import json
import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from undula.errors import InputError

_NEWEST_FORMAT = 1

#: The arrays that belong to one body or key. Longer names come before those that start them.
_NAMED_KINDS = (
    "joint_velocities", "fluid_force", "triangles", "vertices", "joints", "links", "modal", "draws",
    "params",
)  # fmt: skip
_COLUMN_TYPES: dict[str, type] = {"world": np.int64, "stiff": np.int8, "status": str}

#: "position", or ("vertices", "ball").
Key = str | tuple[str, str]


def _key_of(file: str) -> Key:
    stem = file.removesuffix(".npy")
    for kind in _NAMED_KINDS:
        if stem.startswith(f"{kind}_"):
            return kind, stem[len(kind) + 1 :]
    return stem


class Results(Mapping[Key, NDArray[Any]]):
    """A folder's arrays, by field: `results["position"]` or `results["vertices", "ball"]`.

    `results.position` is the same as the first. The arrays are read-only.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).absolute()
        path = self.folder / "run.json"
        try:
            #: The contents of run.json.
            self.info: dict[str, Any] = json.loads(path.read_bytes())
            if self.info["format"] > _NEWEST_FORMAT:
                raise InputError(
                    f"{path}: the results have format {self.info['format']}, but this Undula reads "
                    f"only up to {_NEWEST_FORMAT}"
                )
            self.complete = bool(self.info["complete"])
            self.worlds = int(self.info["worlds"])
            self.bodies = list[str](self.info["bodies"])
            self._files = self._list_files()
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"{path}: cannot read results: {error.strerror}") from None
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path}: it is damaged, or not Undula's: {error!r}") from None

    def _list_files(self) -> dict[Key, str]:
        # Folders without `named_files` are from before names were escaped.
        named = {
            file: (kind, name)
            for name, files in self.info.get("named_files", {}).items()
            for kind, file in files.items()
        }
        files = [file for file in self.info["files"] if file.endswith(".npy")]
        if any(Path(file).name != file for file in files):
            raise ValueError("it lists a file outside the folder")
        return {named.get(file) or _key_of(file): file for file in files}

    def _path(self, file: str) -> Path:
        if not self.complete and not file.startswith("params_"):
            raise InputError(
                f"{self.folder}: the run has finished {self.info.get('finished_worlds', 0)} of "
                f"{self.worlds} worlds, so {file} is not whole; wait for it, or resume it"
            )
        return self.folder / file

    def __getitem__(self, key: Key) -> NDArray[Any]:
        if key not in self._files:
            some = ", ".join(map(repr, list(self._files)[:20])) or "no arrays"
            raise KeyError(f"{self.folder} has no {key!r}, but {some}; see output.fields")
        path = self._path(self._files[key])
        try:
            array: NDArray[Any] = np.load(path, mmap_mode="r")
        except (EOFError, OSError, ValueError) as error:
            raise InputError(f"{path}: cannot read the array: {error}") from None
        return array

    def __getattr__(self, field: str) -> NDArray[Any]:
        if field.startswith("_") or field not in self._files:
            raise AttributeError(f"the results have no array {field!r}; list(results) names theirs")
        return self[field]

    def __contains__(self, key: object) -> bool:
        return key in self._files

    def __iter__(self) -> Iterator[Key]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)

    @cached_property
    def summary(self) -> dict[str, NDArray[Any]]:
        """The columns of summary.csv, each [W], as `pandas.DataFrame` takes them."""
        path = self._path("summary.csv")
        try:
            with path.open(encoding="utf-8", newline="") as file:
                # An apostrophe keeps spreadsheets from taking a name for a formula.
                names = [name.removeprefix("'") for name in next(csv.reader(file))]
                types = [_COLUMN_TYPES.get(name, np.float64) for name in names]
                row = np.dtype([("", "U16" if kind is str else kind) for kind in types])
                table = np.loadtxt(file, row, delimiter=",", ndmin=1)
        except (OSError, StopIteration, ValueError) as error:
            raise InputError(f"{path}: cannot read the summary: {error}") from None
        if len(table) != self.worlds:
            raise InputError(f"{path}: it has {len(table)} rows for {self.worlds} worlds")
        return {name: table[f"f{column}"] for column, name in enumerate(names)}

    def __repr__(self) -> str:
        return f"<Results of {self.worlds} worlds in {self.folder}>"


def load_results(folder: str | os.PathLike[str]) -> Results:
    """Opens what `undula run` or run_scene() wrote.

    Of a run that is not `complete`, only `info` and the table of parameters can be read.
    """
    return Results(folder)
