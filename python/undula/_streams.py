"""Keeps a solver's stream in order with all the others that touch its arrays.

Work on a GPU is queued, so a call is bracketed: the solver's stream first waits for the other
streams, and they then wait for it. The host waits for neither.
"""

import contextlib
import threading
import weakref
from collections.abc import Iterator
from typing import Any, NamedTuple

from undula import _native
from undula._dlpack import DEFAULT_STREAM
from undula._options import whole
from undula.device import wrap_device
from undula.errors import Error

NativeSolver = _native.Batch | _native.Stepper | _native.Collider | _native.Sampler

# Arrays on a GPU are kept until the host has waited. Beyond these limits it does.
_MOST_HELD = 256
_MOST_HELD_BYTES = 1 << 28
_ALWAYS_HELD = 8


def stream_number(stream: object) -> int:
    """The cudaStream_t of a number or a library's stream, where 0 is CUDA's default stream."""
    handle: Any = stream
    if hasattr(handle, "__cuda_stream__"):
        handle = handle.__cuda_stream__()[1]
    else:
        handle = getattr(handle, "cuda_stream", getattr(handle, "ptr", handle))
    return whole("the stream", handle, bits=64) or DEFAULT_STREAM


class Sharing:
    """Who touches one array on a GPU: solvers, and consumers that took it through DLPack."""

    def __init__(self) -> None:
        # Both are replaced or copied in one step, since any thread may change them.
        self._queues: tuple[weakref.ref[Queue], ...] = ()
        self.consumers: dict[int, int] = {}

    def add(self, queue: "Queue") -> None:
        if queue not in (known := self.queues()):
            self._queues = tuple(map(weakref.ref, (*known, queue)))

    def queues(self) -> list["Queue"]:
        return [queue for reference in self._queues if (queue := reference()) is not None]


class Loan:
    """Lives as long as a consumer holds an array on its stream."""

    def __init__(self, array: object, sharing: Sharing, stream: int) -> None:
        self._array, self._sharing, self._stream = array, sharing, stream
        sharing.consumers[id(self)] = stream
        for queue in sharing.queues():
            with queue.lock:
                queue.native.precede(stream)

    def __del__(self) -> None:
        # The consumer has let go, but the work that it queued may not have run.
        for queue in self._sharing.queues():
            queue.follow_soon(self._stream)
        self._sharing.consumers.pop(id(self), None)


class Borrowed(NamedTuple):
    """An array for one call."""

    span: _native.Span
    shape: tuple[int, ...] = ()
    owner: object = None
    gpu_bytes: int = 0  #: 0 on the host, where the call is done with it when it returns.
    sharing: Sharing | None = None  #: Of Undula's own arrays.


NOTHING = Borrowed(_native.Span())


class Queue:
    """A native solver, its lock and its stream."""

    def __init__(self, native: NativeSolver) -> None:
        self.on_gpu = False  # For __del__, if what follows fails.
        self.native = native
        self.lock = threading.RLock()
        self.device = wrap_device(native.device())
        self.on_gpu = self.device.backend == "cuda"
        self.stream = native.stream()
        self.views: weakref.WeakSet[Sharing] = weakref.WeakSet()
        self._held: dict[tuple[int, int], object] = {}
        self._given_stream: object = None
        self._to_follow: list[int] = []

    def __del__(self) -> None:
        # What is held, and views that outlive the solver, need its work to be done.
        if self.on_gpu:
            with contextlib.suppress(Error):
                self.wait()

    def wait(self) -> None:
        with self.lock:
            self.native.wait()
            self._held, done = {}, self._held
        done.clear()

    def set_stream(self, stream: object) -> None:
        number = 0 if stream is None else stream_number(stream)
        with self.lock:
            if number != self.stream:
                self.wait()
            self.native.set_stream(number)
            self.stream = self.native.stream()
            self._given_stream = stream

    def follow_soon(self, stream: int) -> None:
        """Never blocks, since the garbage collector calls it."""
        if not self.lock.acquire(blocking=False):
            self._to_follow.append(stream)
            return
        try:
            with contextlib.suppress(Error):
                self.native.follow(stream)
        finally:
            self.lock.release()

    @contextlib.contextmanager
    def call(self, *arrays: Borrowed, changes_views: bool = False) -> Iterator[None]:
        """Brackets a native call that uses these arrays."""
        with self.lock:
            if not self.on_gpu:
                yield
                return
            self._hold(arrays)
            shared = [array.sharing for array in arrays if array.sharing is not None]
            for sharing in shared:
                sharing.add(self)
            if changes_views:
                shared += self.views
            # Holding these keeps their streams alive.
            solvers = [queue for sharing in shared for queue in sharing.queues()]
            others = {queue.stream for queue in solvers}
            for sharing in shared:
                others.update(sharing.consumers.copy().values())
            others.discard(self.stream)
            while self._to_follow:
                self.native.follow(self._to_follow.pop())
            for stream in others:
                self.native.follow(stream)
            yield
            # DLPack does not say which stream a producer works on. Most use the default one.
            foreign = any(array.gpu_bytes and array.sharing is None for array in arrays)
            if foreign and self._given_stream is None:
                others.add(DEFAULT_STREAM)
            for stream in others:
                self.native.precede(stream)

    def _hold(self, arrays: tuple[Borrowed, ...]) -> None:
        used = {(one.span.address, one.gpu_bytes): one.owner for one in arrays if one.gpu_bytes}
        if used.keys() <= self._held.keys():
            return
        count = len(self._held)
        if count >= _MOST_HELD or (
            count >= _ALWAYS_HELD and sum(size for _, size in self._held) >= _MOST_HELD_BYTES
        ):
            self.wait()
        self._held.update(used)
