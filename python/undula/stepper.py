"""Modal stepping under a host's own forces."""

from collections.abc import Collection
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from undula import _borrow, _native
from undula._borrow import INTEGER, REAL, Input
from undula._fields import Out
from undula._options import Backend, Precision, choose, whole
from undula._solver import Solver
from undula.errors import InputError
from undula.mesh import Mesh, wrap_surface
from undula.modes import Modes, material


class ModalStepper(Solver):
    """The vibration of N instances of one body. The host carries each one's rigid frame.

    Vectors are in body axes: the mesh's, with the centre of mass as origin. The material is what
    every instance starts with, and has the defaults of Modes.frequencies().
    """

    __slots__ = ("_instances", "_native", "_real")

    def __init__(
        self,
        modes: Modes,
        instances: int = 1,
        backend: Backend = "auto",
        *,
        young: float | None = None,
        density: float | None = None,
        scale: float | None = None,
        damping_mass: float = 0.0,
        damping_stiffness: float = 1e-4,
        precision: Precision = "single",
        threads: int = 0,
        device: int = 0,
    ) -> None:
        if not isinstance(modes, Modes):
            raise TypeError(f"expected the result of compute_modes(), not a {type(modes).__name__}")
        self._instances = whole("instances", instances, least=1, bits=64)
        options = _native.StepperOptions(
            choose("backend", _native.Backend, backend),
            choose("precision", _native.Precision, precision),
            self._instances,
            whole("threads", threads),
            whole("device", device),
            *material(modes, young, density, scale),
            damping_mass,
            damping_stiffness,
        )
        self._native = _native.Stepper(modes._native.basis, options)
        self._real = "float32" if precision == "single" else "float64"
        super().__init__(self._native)

    @property
    def instances(self) -> int:
        return self._instances

    @property
    def surface(self) -> Mesh:
        """At rest and at scale 1, about the centre of mass."""
        return wrap_surface(self._native.surface())

    def shape(self, field: str) -> tuple[int, ...]:
        """Of the field in all instances."""
        return (self._instances, *self._native.shape(field))

    def step(
        self,
        dt: float,
        vertex_forces: Input | None = None,
        *,
        listed_vertices: Input | None = None,
        listed_forces: Input | None = None,
        modal_forces: Input | None = None,
        gravity: Input | None = None,
    ) -> None:
        """Advances by `dt` with the forces held constant, which is exact for any `dt`.

        The effects add up. `vertex_forces` is [N, V, 3]. `listed_forces`, [N, K, 3], act at
        `listed_vertices`, [N, K], where -1 is no vertex. `modal_forces` is [N, modes], and
        `gravity`, [N, 3], bends a body that has a fixed region.
        """
        if (listed_vertices is None) != (listed_forces is None):
            raise InputError("listed_vertices and listed_forces go together")
        queue, count = self._queue, self._instances
        listed = _borrow.source(queue, "listed_vertices", listed_vertices, INTEGER, (count, "K"))
        arrays = (
            _borrow.source(
                queue, "vertex_forces", vertex_forces, REAL, self.shape("vertices"), True
            ),
            listed,
            _borrow.source(queue, "listed_forces", listed_forces, REAL, (*listed.shape, 3), True),
            _borrow.source(
                queue, "modal_forces", modal_forces, REAL, self.shape("velocities"), True
            ),
            _borrow.source(queue, "gravity", gravity, REAL, (count, 3), True),
        )
        with queue.call(*arrays):
            self._native.step(dt, *(array.span for array in arrays))

    @overload
    def read(self, field: str, *, out: None = None) -> NDArray[Any]: ...
    @overload
    def read(self, field: str, *, out: Out) -> Out: ...
    def read(self, field: str, *, out: object = None) -> object:
        """Copies the field into a new NumPy array, or into `out`, on the host or the device."""
        shape = self.shape(field)
        dtype, types = ("int32", INTEGER) if field == "status" else (self._real, REAL)
        out = np.empty(shape, dtype) if out is None else out
        array = _borrow.target(self._queue, field, out, types, shape)
        with self._queue.call(array):
            self._native.read(field, array.span)
        return out

    def write(self, field: str, values: Input, *, mask: Input | None = None) -> None:
        """As Batch.write()."""
        array = _borrow.source(self._queue, field, values, REAL, self.shape(field), spread=True)
        where = _borrow.mask(self._queue, mask, self._instances)
        with self._queue.call(array, where):
            self._native.write(field, array.span, where.span)

    @overload
    def world_vertices(self, poses: Input, *, out: None = None) -> NDArray[Any]: ...
    @overload
    def world_vertices(self, poses: Input, *, out: Out) -> Out: ...
    def world_vertices(self, poses: Input, *, out: object = None) -> object:
        """[N, V, 3]. `poses`, [N, 7], holds each centre of mass and then its orientation."""
        shape = self.shape("vertices")
        out = np.empty(shape, self._real) if out is None else out
        frames = _borrow.source(self._queue, "poses", poses, REAL, (shape[0], 7), spread=True)
        array = _borrow.target(self._queue, "vertices", out, REAL, shape)
        with self._queue.call(frames, array):
            self._native.read_world_vertices(frames.span, array.span)
        return out

    def reset(self, instances: Input | Collection[int] | None = None) -> None:
        """Puts instances, chosen as for Batch.reset(), at rest. They keep their material."""
        where = _borrow.selection(self._queue, "instance", instances, self._instances)
        with self._queue.call(where):
            self._native.reset(where.span)
