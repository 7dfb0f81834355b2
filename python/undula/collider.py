"""Collision queries, without a batch."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from undula import _borrow, _native
from undula._borrow import INTEGER, REAL, Input
from undula._dlpack import Producer
from undula._options import Backend, choose, whole
from undula._solver import Solver
from undula.arrays import host_span
from undula.mesh import Mesh, native_surface


class Collider(Solver):
    """Finds the intersecting triangles of many meshes, exactly. Touching counts.

    A mesh of tets stands for its surface(). Both trees give the same results; "aabb4" runs only on
    the CPU.
    """

    __slots__ = ("_native",)

    def __init__(
        self,
        meshes: Iterable[Mesh],
        backend: Backend = "auto",
        *,
        tree: Literal["lbvh", "aabb4"] = "lbvh",
        threads: int = 0,
        device: int = 0,
    ) -> None:
        self._native = _native.Collider(
            [native_surface(mesh) for mesh in meshes],
            choose("backend", _native.Backend, backend),
            choose("tree", _native.Tree, tree),
            whole("threads", threads),
            whole("device", device),
        )
        super().__init__(self._native)

    @property
    def vertex_count(self) -> int:
        """Of all meshes."""
        return self._native.vertex_count()

    def refit(self, vertices: Input) -> None:
        """Moves the vertices, [V, 3] with one mesh after another, or [meshes, V of each, 3]."""
        array = _borrow.source(self._queue, "vertices", vertices, REAL, None)
        meshes = self._native.mesh_count()
        if array.shape != (meshes, self.vertex_count / max(meshes, 1), 3):
            _borrow.check_shape("vertices", array.shape, (self.vertex_count, 3))
        with self._queue.call(array):
            self._native.refit(array.span)

    def rebuild(self) -> None:
        """Restores the speed of queries once triangles that were neighbours have moved apart."""
        with self._queue.call():
            self._native.rebuild()

    def query(self, pairs: Input) -> NDArray[np.int32]:
        """The intersections of the pairs of meshes, [P, 2], sorted.

        Each row holds a place in `pairs`, a triangle of its first mesh and one of its second.
        """
        array = _borrow.host_array("pairs", pairs, INTEGER, ("P", 2))
        with self._queue.call():
            found = self._native.query(host_span(array))
        return np.frombuffer(found, np.int32).reshape(-1, 3).copy()

    def query_into(self, pairs: Input, intersections: Producer, count: Producer) -> None:
        """The same into int32 arrays, [capacity, 3] and [1], which may be on the device."""
        arrays = (
            _borrow.source(self._queue, "pairs", pairs, INTEGER, ("P", 2)),
            _borrow.target(self._queue, "intersections", intersections, INTEGER, ("capacity", 3)),
            _borrow.target(self._queue, "count", count, INTEGER, (1,)),
        )
        with self._queue.call(*arrays):
            self._native.query_into(*(array.span for array in arrays))
