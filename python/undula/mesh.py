"""Meshes in memory."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from undula import _native
from undula._borrow import INTEGER, Input, host_array
from undula._options import whole
from undula.arrays import host_span
from undula.errors import InputError, warn

PathLike = str | os.PathLike[str]


def _rows(data: bytes, dtype: type, width: int) -> NDArray[Any]:
    return np.frombuffer(data, dtype).reshape(-1, width)


class Mesh:
    """A copy of vertices, [V, 3], with either triangles, [T, 3], or tets, [T, 4] or [T, 10].

    A quadratic tet lists its corners, then the nodes on the edges 01, 12, 02, 03, 13 and 23.
    """

    __slots__ = ("tets", "triangles", "vertices")

    vertices: NDArray[np.float64]
    triangles: NDArray[np.int32] | None
    tets: NDArray[np.int32] | None

    def __init__(
        self, vertices: Input, triangles: Input | None = None, *, tets: Input | None = None
    ) -> None:
        if (triangles is None) == (tets is None):
            raise InputError("a mesh needs either triangles or tets")
        self.vertices = host_array("vertices", vertices, ("float64",), ("V", 3)).copy()
        self.triangles = self.tets = None
        if triangles is not None:
            cells = self.triangles = host_array("triangles", triangles, INTEGER, ("T", 3)).copy()
        elif tets is not None:
            cells = self.tets = host_array("tets", tets, INTEGER, ("T", "4 or 10")).copy()
            if cells.shape[1] not in (4, 10):
                raise InputError(f"tets: a tet has 4 or 10 nodes, not {cells.shape[1]}")
        if (outside := np.argwhere((cells < 0) | (cells >= len(self.vertices)))).size > 0:
            raise InputError(
                f"{'triangle' if tets is None else 'tet'} {outside[0, 0]} names vertex "
                f"{cells[tuple(outside[0])]}, but the mesh has {len(self.vertices)} vertices"
            )

    @staticmethod
    def sphere(radius: float, resolution: int = 0) -> "Mesh":
        """The built-in shapes are of tets. `resolution` is in cells across; 0 chooses it."""
        return wrap_tets(_native.make_sphere(radius, whole("resolution", resolution)))

    @staticmethod
    def box(size: Sequence[float], resolution: int = 0) -> "Mesh":
        lengths = host_array("size", size, ("float64",), (3,)).tolist()
        return wrap_tets(_native.make_box(lengths, whole("resolution", resolution)))

    @staticmethod
    def capsule(radius: float, length: float, resolution: int = 0) -> "Mesh":
        return wrap_tets(_native.make_capsule(radius, length, whole("resolution", resolution)))

    @staticmethod
    def torus(radius: float, tube_radius: float, resolution: int = 0) -> "Mesh":
        return wrap_tets(_native.make_torus(radius, tube_radius, whole("resolution", resolution)))

    def surface(self) -> "Mesh":
        """The outer faces of tets, with only the nodes on them; or else a copy."""
        return wrap_surface(native_surface(self))

    def __repr__(self) -> str:
        kind, cells = ("triangles", self.triangles) if self.tets is None else ("tets", self.tets)
        count = 0 if cells is None else len(cells)
        return f"<Mesh of {len(self.vertices)} vertices and {count} {kind}>"


def wrap_surface(surface: _native.Surface) -> Mesh:
    return Mesh(_rows(surface.vertices(), np.float64, 3), _rows(surface.triangles(), np.int32, 3))


def wrap_tets(mesh: _native.Tets) -> Mesh:
    tets = _rows(mesh.tets(), np.int32, mesh.nodes_per_tet)
    return Mesh(_rows(mesh.nodes(), np.float64, 3), tets=tets)


def _native_mesh(mesh: Mesh) -> _native.Surface | _native.Tets:
    if not isinstance(mesh, Mesh):
        raise TypeError(f"expected an undula.Mesh, not a {type(mesh).__name__}")
    # Its arrays may have been changed since it was made.
    mesh = Mesh(mesh.vertices, mesh.triangles, tets=mesh.tets)
    if mesh.tets is not None:
        return _native.Tets(host_span(mesh.vertices), host_span(mesh.tets), mesh.tets.shape[1])
    assert mesh.triangles is not None
    return _native.Surface(host_span(mesh.vertices), host_span(mesh.triangles))


def native_surface(mesh: Mesh) -> _native.Surface:
    native = _native_mesh(mesh)
    return native.boundary() if isinstance(native, _native.Tets) else native


def native_data(mesh: Mesh) -> _native.MeshData:
    native = _native_mesh(mesh)
    if isinstance(native, _native.Tets):
        return _native.MeshData.of_tets(native)
    return _native.MeshData.of_surface(native)


def read_mesh(path: PathLike) -> Mesh:
    """The tets or the surface in a file of any format, repaired as for a body."""
    solid = _native.read_solid(path)
    warn(solid.warnings())
    return wrap_tets(solid.tets) if solid.tets.tets() else wrap_surface(solid.surface)


def read_surface(path: PathLike) -> Mesh:
    """The triangles of a file in their own order and unrepaired, or the boundary of its tets."""
    solid = _native.read_surface(path)
    warn(solid.warnings())
    return wrap_surface(solid.surface)
