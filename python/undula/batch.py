"""Many worlds of one scene."""

import time
from collections.abc import Collection
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from undula import _borrow, _native
from undula._borrow import INTEGER, REAL, Input
from undula._fields import Body, Fields, Out
from undula._options import Backend, Precision, batch_options, poll, whole
from undula.arrays import host_span
from undula.errors import warn
from undula.mesh import Mesh, PathLike, wrap_surface
from undula.scene import Scene, as_scene
from undula.state import REPORT, Contacts

#: A long step() returns to Python about this often, in s, so that Ctrl-C is noticed.
_SLICE_SECONDS = 0.25

#: Elastic worlds stay in the cache within a slice, so fewer steps than this would cost speed.
_LEAST_SLICE = 64


class Batch(Fields):
    """The state of many independent worlds of one scene, on one device.

    `worlds` defaults to the scene's count, and `first_world` is the scene's index of world 0, for
    `[vary]`. With `threads=0` the CPU backend uses every core. `device` says which GPU.
    """

    __slots__ = ("_least_slice", "_scene", "_slice")

    def __init__(
        self,
        scene: Scene | PathLike,
        worlds: int | None = None,
        backend: Backend = "auto",
        *,
        precision: Precision = "single",
        first_world: int = 0,
        threads: int = 0,
        device: int = 0,
    ) -> None:
        self._scene = as_scene(scene)
        options = batch_options(backend, precision, worlds, first_world, threads, device)
        super().__init__(_native.Batch(self._scene._native, options, poll))
        self._slice = self._least_slice = 1 if self._scene._native.has_fluid() else _LEAST_SLICE
        warn(self.warnings)

    def step(self, count: int = 1) -> None:
        """Advances every world, without the GIL. On a GPU this only queues the work.

        After a KeyboardInterrupt all worlds are at the same step, which `steps_taken` gives.
        """
        # A step of a small batch takes microseconds, so the usual counts skip the call.
        if type(count) is not int or not 0 <= count <= _LEAST_SLICE:
            count = whole("the number of steps", count, bits=64)
        queue = self._queue
        with queue.lock:
            if queue.on_gpu:
                with queue.call(changes_views=True):
                    self._native.step(count)
            elif count <= self._least_slice or self._targets_due:
                # Fixtures reach their targets over one native call, so that is never split.
                self._native.step(count)
            else:
                self._step_in_slices(count)
            self._targets_due &= count == 0

    def _step_in_slices(self, count: int) -> None:
        while count > 0:
            steps = min(count, self._slice)
            start = time.perf_counter()
            self._native.step(steps)
            fitting = int(steps * _SLICE_SECONDS / (time.perf_counter() - start))
            self._slice = max(self._least_slice, min(fitting, 4 * self._slice))
            count -= steps

    def reset(self, worlds: Input | Collection[int] | None = None, redraw: bool = False) -> None:
        """Puts worlds back at time 0, exactly as new ones with the same parameters.

        `worlds` holds indices, or is a mask of W bool or uint8 on the host or the device, or is
        None for all. With `redraw` each begins its next episode, with new draws of `[vary]`.
        """
        where = _borrow.selection(self._queue, "world", worlds, self.worlds)
        with self._queue.call(where, changes_views=True):
            self._native.reset(where.span, bool(redraw))

    def snapshot(self) -> bytes:
        """All that determines the worlds' future."""
        with self._queue.call():
            return self._native.snapshot()

    def restore(self, snapshot: bytes | bytearray | memoryview) -> None:
        """Takes a snapshot of either backend and precision, or says why it cannot."""
        data = np.frombuffer(snapshot, np.uint8)
        with self._queue.call(changes_views=True):
            self._native.restore(host_span(data))
            self._targets_due = bool(self._native.driven_fixture_names())

    def parameter_shape(self, key: str) -> tuple[int, ...]:
        """A parameter is any key of `[vary]`. After W come axes for copies and for components."""
        with self._queue.lock:
            return (self._native.worlds(), *self._native.parameter_shape(key))

    @overload
    def read_parameter(self, key: str, *, out: None = None) -> NDArray[np.float64]: ...
    @overload
    def read_parameter(self, key: str, *, out: Out) -> Out: ...
    def read_parameter(self, key: str, *, out: object = None) -> object:
        """As read(), for a parameter such as "ball.young"."""
        shape = self.parameter_shape(key)
        out = np.empty(shape) if out is None else out
        array = _borrow.target(self._queue, key, out, REAL, shape)
        with self._queue.call(array):
            self._native.read_parameter(key, array.span)
        return out

    def write_parameter(self, key: str, values: Input, *, mask: Input | None = None) -> None:
        """As write(). It acts at once, except that a starting state waits for a reset.

        A value out of range raises InputError if it is on the host, and otherwise fails its world.
        """
        shape = self.parameter_shape(key)
        array = _borrow.source(self._queue, key, values, REAL, shape, spread=True)
        where = _borrow.mask(self._queue, mask, shape[0])
        with self._queue.call(array, where, changes_views=True):
            self._native.write_parameter(key, array.span, where.span)

    def contacts(self, capacity: int | None = None) -> Contacts[NDArray[Any]]:
        """The first `capacity` contacts of each world, or by default all, on the host."""
        with self._queue.lock:
            if capacity is None:
                capacity = self.contacts(0).counts.max()
            shape = (self.worlds, whole("the capacity", capacity))
            found = Contacts[NDArray[Any]](
                np.empty(shape[0], np.int32),
                np.empty((*shape, 2), np.int32),
                np.empty((*shape, 9), self._native.element_type("position").name),
            )
            self.read_contacts(*found)
        return found

    def read_contacts(self, counts: Out, members: Out, values: Out) -> None:
        """The same into your arrays, which are all on the host or all on the device."""
        queue, worlds = self._queue, self.worlds
        pairs = _borrow.target(queue, "members", members, INTEGER, (worlds, "K", 2))
        capacity = pairs.shape[1]
        numbers = _borrow.target(queue, "values", values, REAL, (worlds, capacity, 9))
        totals = _borrow.target(queue, "counts", counts, INTEGER, (worlds,))
        with queue.call(totals, pairs, numbers):
            self._native.read_contacts(capacity, totals.span, pairs.span, numbers.span)

    def reports(self) -> NDArray[np.void]:
        """[W] records of what has happened so far; `dtype.names` lists their columns."""
        with self._queue.call():
            return np.frombuffer(self._native.reports(), REPORT)

    def check_worlds(self, first_world: int, count: int) -> None:
        """Raises InputError if any of these worlds draws a bad value or starts in a wall."""
        with self._queue.call():
            self._native.check_worlds(*_world_range(first_world, count))

    def load_worlds(self, first_world: int, count: int) -> None:
        """Makes this a new batch of those worlds of the scene. Earlier views stop following it."""
        with self._queue.lock:
            self._queue.wait()
            try:
                self._native.load_worlds(*_world_range(first_world, count))
            finally:
                # Another number of worlds has another stream.
                self._queue.stream = self._native.stream() if self._native.worlds() > 0 else 0

    @property
    def fitting_worlds(self) -> int:
        """How many worlds load_worlds() has room for."""
        with self._queue.lock:
            return self._native.fitting_worlds()

    @property
    def first_world(self) -> int:
        with self._queue.lock:
            return self._native.first_world()

    @property
    def steps_taken(self) -> int:
        """By calls of step(). Each world has its own `time`."""
        with self._queue.lock:
            return self._native.steps_taken()

    @property
    def scene(self) -> Scene:
        return self._scene

    @property
    def precision(self) -> str:
        with self._queue.lock:
            return self._native.precision().name

    @property
    def bytes_per_world(self) -> int:
        with self._queue.lock:
            return self._native.bytes_per_world()

    @property
    def warnings(self) -> list[str]:
        with self._queue.lock:
            return self._native.warnings()

    @property
    def body_names(self) -> list[str]:
        """The bodies, then the articulations."""
        return self._scene.body_names

    @property
    def driven_fixture_names(self) -> list[str]:
        """The containers and obstacles of `fixture_poses` and `fixture_targets`."""
        with self._queue.lock:
            return self._native.driven_fixture_names()

    def surface(self, body: Body = None) -> Mesh:
        """At rest and at scale 1, about the centre of mass, in the order of vertices()."""
        with self._queue.lock:
            return wrap_surface(self._native.surface(self.body_index(body)))

    def joint_names(self, body: Body = None) -> list[str]:
        with self._queue.lock:
            return self._native.joint_names(self.body_index(body))

    def link_names(self, body: Body = None) -> list[str]:
        with self._queue.lock:
            return self._native.link_names(self.body_index(body))

    def target_names(self, body: Body = None) -> list[str]:
        """The joints of the field `joint_targets`."""
        with self._queue.lock:
            return self._native.target_names(self.body_index(body))

    def __repr__(self) -> str:
        return f"<Batch of {self.worlds} worlds on {self.device.name}>"


def _world_range(first_world: int, count: int) -> tuple[int, int]:
    return whole("first_world", first_world, bits=64), whole("count", count, least=1, bits=64)
