"""A batch's fields: as views, as copies and as attributes."""

from typing import Any, Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from undula import _borrow, _native
from undula._borrow import Input
from undula._dlpack import Producer
from undula._options import whole
from undula._solver import Solver
from undula.arrays import Array
from undula.errors import InputError

Out = TypeVar("Out", bound=Producer)

#: A name, an index, or None in a scene of one body.
Body = str | int | None


class _Field:
    """Reading it gives a view, and assigning to it writes."""

    def __init__(self, text: str) -> None:
        self.__doc__ = text

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, batch: None, owner: type) -> Self: ...
    @overload
    def __get__(self, batch: "Fields", owner: type) -> Array: ...
    def __get__(self, batch: "Fields | None", owner: type) -> Self | Array:
        return self if batch is None else batch.view(self._name)

    def __set__(self, batch: "Fields", values: Input) -> None:
        batch.write(self._name, values)


class Fields(Solver):
    """The part of Batch that reads and writes fields, with W worlds and B bodies."""

    __slots__ = ("_native", "_targets_due")

    position = _Field("[W, B, 3] of the centre of mass.")
    orientation = _Field("[W, B, 4] w, x, y, z.")
    velocity = _Field("[W, B, 3]")
    angular_velocity = _Field("[W, B, 3]")
    energy = _Field("[W, 3] kinetic, elastic and gravitational.")
    contact_impulse = _Field("[W, B, 3] N s since the start.")
    fluid_velocity = _Field("[W, X, Y, Z, 3] at the centres of the cells.")
    pressure = _Field("[W, X, Y, Z] Pa, less the hydrostatic part.")
    time = _Field("[W] s since each world's start or last reset.")
    status = _Field("[W] int32, each a Status.")
    episode = _Field("[W] int32: how often each world has been redrawn.")
    force = _Field("[W, B, 3] N, at the centre of mass, until it is written again.")
    torque = _Field("[W, B, 3] N m, the same.")
    enabled = _Field("[W, B] uint8. A body that is off keeps its state and touches nothing.")
    fixture_poses = _Field("[W, driven fixtures, 7]. Writing places them there.")
    fixture_targets = _Field("The same, but they move there during the next call of step().")

    def __init__(self, native: _native.Batch) -> None:
        super().__init__(native)
        self._native = native
        self._targets_due = False

    @property
    def worlds(self) -> int:
        with self._queue.lock:
            return self._native.worlds()

    def body_index(self, body: Body) -> int:
        """Its place on the axis B."""
        with self._queue.lock:
            if isinstance(body, str):
                return self._native.body_index(body)
            if body is None and (count := self._native.shape("position", 0)[0]) != 1:
                raise InputError(f"name a body: the scene has {count}")
        return 0 if body is None else whole("the body", body)

    def _locate(self, field: str, body: Body) -> tuple[int, tuple[int, ...], _native.ElementType]:
        if not isinstance(field, str):
            raise TypeError(f"the field is {field!r}, but must be a name such as 'position'")
        of_one = _native.is_of_one_body(field)
        if not of_one and body is not None:
            raise InputError(f"{field} is not a field of one body, but was asked of {body!r}")
        with self._queue.lock:
            index = self.body_index(body) if of_one else 0
            shape = (self._native.worlds(), *self._native.shape(field, index))
            return index, shape, self._native.element_type(field)

    def shape(self, field: str, body: Body = None) -> tuple[int, ...]:
        """Of the field in all worlds."""
        return self._locate(field, body)[1]

    def view(self, field: str, body: Body = None) -> Array:
        """The field on the device, for reading.

        Every step, write, reset and restore updates it, for as long as it or a tensor made from it
        is held. It may outlive the batch.
        """
        index = self._locate(field, body)[0]
        with self._queue.call(changes_views=True):
            view = Array(self._native.view(field, index), writeable=False)
            if self._queue.on_gpu:
                view._sharing.add(self._queue)
                self._queue.views.add(view._sharing)
        return view

    @overload
    def read(self, field: str, body: Body = None, *, out: None = None) -> NDArray[Any]: ...
    @overload
    def read(self, field: str, body: Body = None, *, out: Out) -> Out: ...
    def read(self, field: str, body: Body = None, *, out: object = None) -> object:
        """Copies the field into a new NumPy array, or into `out`, on the host or the device."""
        index, shape, kind = self._locate(field, body)
        out = np.empty(shape, kind.name) if out is None else out
        array = _borrow.target(self._queue, field, out, _borrow.types_like(kind), shape)
        with self._queue.call(array):
            self._native.read(field, index, array.span)
        return out

    def write(
        self, field: str, values: Input, body: Body = None, *, mask: Input | None = None
    ) -> None:
        """Sets the field in all worlds, or in those where `mask`, of W bools, is true.

        On the host, one number or one world's values serve for all. A number that is not finite
        fails its world alone.
        """
        index, shape, kind = self._locate(field, body)
        types = _borrow.types_like(kind)
        array = _borrow.source(self._queue, field, values, types, shape, spread=True)
        where = _borrow.mask(self._queue, mask, shape[0])
        with self._queue.call(array, where, changes_views=True):
            self._native.write(field, index, array.span, where.span)
            self._targets_due |= field == "fixture_targets"

    def vertices(self, body: Body = None) -> Array:
        """[W, V, 3] of the deformed surface. This and the methods below give views."""
        return self.view("vertices", body)

    def normals(self, body: Body = None) -> Array:
        """[W, V, 3] of unit length."""
        return self.view("normals", body)

    def modal(self, body: Body = None) -> Array:
        """[W, modes] mass-normalised coordinates."""
        return self.view("modal", body)

    def modal_velocity(self, body: Body = None) -> Array:
        """[W, modes]"""
        return self.view("modal_velocity", body)

    def joints(self, body: Body = None) -> Array:
        """[W, joint positions] rad or m."""
        return self.view("joints", body)

    def joint_velocities(self, body: Body = None) -> Array:
        """[W, joint velocities]"""
        return self.view("joint_velocities", body)

    def link_poses(self, body: Body = None) -> Array:
        """[W, links, 7] the origin, then the orientation."""
        return self.view("link_poses", body)

    def fluid_impulse(self, body: Body = None) -> Array:
        """[W, links, 3] N s since the start, buoyancy included."""
        return self.view("fluid_impulse", body)
