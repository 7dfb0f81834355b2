"""What a batch and the three services have in common."""

from typing import NoReturn

from undula._streams import NativeSolver, Queue, stream_number
from undula.device import Device


class Solver:
    """Works on one device and one stream. Calls from several threads take turns.

    A stream is a `cudaStream_t` as a number, or a stream of PyTorch, CuPy, Warp or cuda.core. The
    CPU backend ignores streams.
    """

    __slots__ = ("__weakref__", "_queue")

    def __init__(self, native: NativeSolver) -> None:
        self._queue = Queue(native)

    def __reduce__(self) -> NoReturn:
        # A shallow copy would share the state without saying so.
        raise TypeError(
            f"a {type(self).__name__} cannot be copied or pickled; make another, and for a batch "
            "restore a snapshot() in it"
        )

    @property
    def device(self) -> Device:
        return self._queue.device

    @property
    def device_reason(self) -> str:
        """Why this device was chosen."""
        return self._queue.native.device_reason()

    @property
    def stream(self) -> int:
        """The stream that work is queued on; 0 on the CPU."""
        return self._queue.stream

    def set_stream(self, stream: object) -> None:
        """Waits, and queues all later work on your stream, or with None on its own again."""
        self._queue.set_stream(stream)

    def wait(self) -> None:
        """Returns when all queued work is done."""
        self._queue.wait()

    def follow(self, stream: object) -> None:
        """Makes later work here wait for what is now queued on `stream`."""
        with self._queue.lock:
            self._queue.native.follow(stream_number(stream))

    def precede(self, stream: object) -> None:
        """Makes later work on `stream` wait for what is now queued here."""
        with self._queue.lock:
            self._queue.native.precede(stream_number(stream))
