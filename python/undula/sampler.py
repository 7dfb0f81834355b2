"""Sampling with interpolation, without a batch."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from undula import _borrow, _native
from undula._borrow import INTEGER, REAL, Input
from undula._fields import Out
from undula._options import Backend, choose, whole
from undula._solver import Solver
from undula.arrays import host_span
from undula.errors import InputError

#: The layout of FaceRecord in sampling.hpp.
_RECORD: np.dtype[Any] = np.dtype(
    [
        ("column", np.int32),
        ("row", np.int32),
        ("coordinates", np.float64, 2),
        ("sample", np.int32),
        ("donors", np.int32, 4),
        ("weights", np.float64, 4),
    ],
    align=True,
)


@dataclass
class Link:
    """A sphere, a capsule along its z axis, or a box, in the world."""

    shape: Literal["sphere", "capsule", "box"]
    radius: float = 0.0
    length: float = 0.0  #: Of a capsule's cylinder.
    size: Sequence[float] = (0.0, 0.0, 0.0)  #: A box's full edge lengths.
    position: Sequence[float] = (0.0, 0.0, 0.0)
    orientation: Sequence[float] = (1.0, 0.0, 0.0, 0.0)


def _numbers(index: int, link: Link) -> list[float]:
    if (len(link.size), len(link.position), len(link.orientation)) != (3, 3, 4):
        raise InputError(f"link {index}: size and position have 3 numbers, and orientation 4")
    return [link.radius, link.length, *link.size, *link.position, *link.orientation]


class Sampler(Solver):
    """Picks the faces at which a host evaluates something costly, and interpolates to the others.

    `cell` is the spacing of the host's grid. Every stride-th row and column of a link's array is
    sampled, and with `edge_rule` the ends of all of them.
    """

    __slots__ = ("_native",)

    def __init__(
        self,
        cell: float,
        backend: Backend = "auto",
        *,
        stride: int = 2,
        edge_rule: bool = True,
        threads: int = 0,
        device: int = 0,
    ) -> None:
        options = _native.SamplerOptions(
            choose("backend", _native.Backend, backend),
            cell,
            whole("stride", stride),
            bool(edge_rule),
            whole("threads", threads),
            whole("device", device),
        )
        self._native = _native.Sampler(options)
        super().__init__(self._native)

    def sample(self, links: Iterable[Link], centres: Input, face_links: Input) -> NDArray[np.int32]:
        """Chooses among the faces, and returns the indices of the S samples, ascending.

        `centres` is [F, 3], and `face_links`, [F], gives each face's place in `links`.
        """
        links = list(links)
        shapes = [choose("a link's shape", _native.LinkShape, link.shape) for link in links]
        numbers = np.array([_numbers(index, link) for index, link in enumerate(links)], float)
        points = _borrow.source(self._queue, "centres", centres, REAL, ("F", 3))
        owners = _borrow.source(
            self._queue, "face_links", face_links, INTEGER, points.shape[:1], spread=True
        )
        with self._queue.call(points, owners):
            found = self._native.sample(shapes, host_span(numbers), points.span, owners.span)
        return np.frombuffer(found, np.int32).copy()

    def read_samples(self, out: Out) -> Out:
        """The same indices into [S] int32, which may be on the device."""
        array = _borrow.target(self._queue, "samples", out, INTEGER, self._counts()[:1])
        with self._queue.call(array):
            self._native.read_samples(array.span)
        return out

    @overload
    def interpolate(self, at_samples: Input, *, out: None = None) -> NDArray[np.float64]: ...
    @overload
    def interpolate(self, at_samples: Input, *, out: Out) -> Out: ...
    def interpolate(self, at_samples: Input, *, out: object = None) -> object:
        """From [S, ...] to [F, ...]."""
        return self._transfer(at_samples, out, to_faces=True)

    @overload
    def gather_forces(self, at_faces: Input, *, out: None = None) -> NDArray[np.float64]: ...
    @overload
    def gather_forces(self, at_faces: Input, *, out: Out) -> Out: ...
    def gather_forces(self, at_faces: Input, *, out: object = None) -> object:
        """The transpose, from [F, ...] to [S, ...], which keeps every link's total force."""
        return self._transfer(at_faces, out, to_faces=False)

    def records(self) -> NDArray[np.void]:
        """[F] records of each face's place in its link's array, its donors and their weights."""
        with self._queue.call():
            return np.frombuffer(self._native.records(), _RECORD)

    def array_sizes(self) -> NDArray[np.int32]:
        """[links, 2] columns and rows."""
        with self._queue.call():
            return np.frombuffer(self._native.array_sizes(), np.int32).reshape(-1, 2)

    def _counts(self) -> tuple[int, int]:
        with self._queue.lock:
            return self._native.sample_count(), self._native.face_count()

    def _transfer(self, values: Input, out: object, to_faces: bool) -> object:
        given, made = self._counts() if to_faces else reversed(self._counts())
        what = "at_samples" if to_faces else "at_faces"
        source = _borrow.source(self._queue, what, values, REAL, None)
        rest = source.shape[1:]
        _borrow.check_shape(what, source.shape, (given, *rest))
        out = np.empty((made, *rest)) if out is None else out
        target = _borrow.target(self._queue, "out", out, REAL, (made, *rest))
        transfer = self._native.interpolate if to_faces else self._native.gather_forces
        with self._queue.call(source, target):
            transfer(source.span, target.span, whole("the components", math.prod(rest)))
        return out
