"""Scenes, from files, text and arrays."""

import json
import os
from collections.abc import Iterable, Mapping

import numpy as np

from undula import _native
from undula._options import whole
from undula.errors import InputError
from undula.mesh import Mesh, PathLike, native_data
from undula.modes import Modes

#: {"ball.young": 2e6}, or ["ball.young=2e6"] as for `--set`.
Overrides = Mapping[str, object] | Iterable[str]

#: What stands in for files, by the name that the scene gives as `mesh` or `model`.
Meshes = Mapping[str, Mesh | Modes]
Models = Mapping[str, str]


def _toml(key: str, value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, str | os.PathLike):
        return json.dumps(os.fspath(value), ensure_ascii=False)
    if isinstance(value, Mapping):
        entries = (f"{_toml(key, name)} = {_toml(key, item)}" for name, item in value.items())
        return f"{{{', '.join(entries)}}}"
    if isinstance(value, Iterable):
        return f"[{', '.join(_toml(key, item) for item in value)}]"
    raise InputError(f"{key} cannot be set to {value!r}, which a scene file cannot hold")


def _changes(
    overrides: Overrides | None, meshes: Meshes | None, models: Models | None
) -> tuple[list[str], dict[str, _native.MeshData], dict[str, str]]:
    if isinstance(overrides, Mapping):
        overrides = [f"{key}={_toml(key, value)}" for key, value in overrides.items()]
    data = {
        name: _native.MeshData.of_modes(one._native) if isinstance(one, Modes) else native_data(one)
        for name, one in (meshes or {}).items()
    }
    texts = [overrides] if isinstance(overrides, str) else list(overrides or ())
    return texts, data, dict(models or {})


class Scene:
    """A checked scene, from load_scene() or parse_scene(). It never changes."""

    __slots__ = ("_native",)

    def __init__(self, native: _native.Scene) -> None:
        if not isinstance(native, _native.Scene):
            raise TypeError("a Scene comes from load_scene() or parse_scene()")
        self._native = native

    @property
    def dt(self) -> float:
        return self._native.simulation.dt

    @property
    def duration(self) -> float:
        return self._native.simulation.duration

    @property
    def worlds(self) -> int:
        return self._native.simulation.worlds

    @property
    def seed(self) -> int:
        return self._native.simulation.seed

    @property
    def body_names(self) -> list[str]:
        """The bodies, then the articulations: the order of every array."""
        return self._native.body_names()

    @property
    def warnings(self) -> list[str]:
        return self._native.warnings()

    def varied_values(self, world: int) -> dict[str, float]:
        """What `[vary]` gives a world in its first episode."""
        return self._native.varied_values(whole("world", world, bits=64))

    def changed(
        self, overrides: Overrides, *, meshes: Meshes | None = None, models: Models | None = None
    ) -> "Scene":
        """A copy with other values. `copies` and `spacing` can only be set while loading."""
        return Scene(self._native.changed(*_changes(overrides, meshes, models)))

    def __deepcopy__(self, memo: object) -> "Scene":
        return self

    def __repr__(self) -> str:
        return f"<Scene of {self.worlds} worlds with {len(self.body_names)} bodies>"


def _with_params(native: _native.Scene, params: PathLike | None, overrides: list[str]) -> Scene:
    if params is not None:
        _native.load_params(native, params, overrides)
    return Scene(native)


def load_scene(
    path: PathLike,
    overrides: Overrides | None = None,
    *,
    meshes: Meshes | None = None,
    models: Models | None = None,
    params: PathLike | None = None,
) -> Scene:
    """Reads and checks a scene file. `params` is a CSV file with a row for each world."""
    changes = _changes(overrides, meshes, models)
    return _with_params(_native.load_scene(path, *changes), params, changes[0])


def parse_scene(
    text: str,
    overrides: Overrides | None = None,
    *,
    meshes: Meshes | None = None,
    models: Models | None = None,
    params: PathLike | None = None,
    path: PathLike = "scene.toml",
) -> Scene:
    """The same from TOML text. `path` names it in messages, and files are found relative to it."""
    changes = _changes(overrides, meshes, models)
    return _with_params(_native.parse_scene(text, path, *changes), params, changes[0])


def as_scene(scene: Scene | PathLike) -> Scene:
    if isinstance(scene, str | os.PathLike):
        return load_scene(scene)
    if not isinstance(scene, Scene):
        raise TypeError(f"expected a Scene or the path of one, not a {type(scene).__name__}")
    return scene
