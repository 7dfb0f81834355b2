"""DLPack's numbers, and what a capsule says."""

import math
from typing import Any, NamedTuple, Protocol

import numpy as np

from undula import _native

CPU, CUDA, CUDA_HOST, CUDA_MANAGED = 1, 2, 3, 13
READ_ONLY, COPIED = 1, 2
NO_STREAM, DEFAULT_STREAM = -1, 1

_TYPE_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}
_TYPE_NAMES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}


class Producer(Protocol):
    """An array of NumPy, PyTorch, CuPy, JAX, Warp or the like."""

    def __dlpack__(self, /, *, stream: Any = None) -> object: ...  # noqa: ANN401


class Tensor(NamedTuple):
    """Memory that lasts as long as `owner`."""

    owner: object
    address: int
    shape: tuple[int, ...]
    type_name: str
    contiguous: bool
    read_only: bool


def _strides(shape: tuple[int, ...]) -> list[int]:
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def export(
    owner: object,
    address: int,
    shape: tuple[int, ...],
    dtype: np.dtype[Any],
    device: tuple[int, int],
    flags: int,
    versioned: bool,
) -> object:
    make = _native.versioned_capsule if versioned else _native.legacy_capsule
    kind = (_TYPE_CODES[dtype.kind], 8 * dtype.itemsize, 1)
    return make((address, shape, _strides(shape), kind, device, flags), owner)


def take(producer: Any, stream: int | None) -> Tensor:  # noqa: ANN401
    """The producer makes `stream` wait for its own work on the array."""
    try:
        capsule = producer.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:
        capsule = producer.__dlpack__(stream=stream)
    address, lengths, strides, (code, bits, lanes), _, flags = _native.describe_capsule(capsule)
    shape = tuple(lengths)
    name = "bool" if code == _TYPE_CODES["b"] else f"{_TYPE_NAMES.get(code, 'other')}{bits}"
    # The stride of an axis of one element means nothing, and no strides mean C order.
    axes = zip(shape, strides, _strides(shape), strict=False)
    contiguous = 0 in shape or all(length == 1 or given == dense for length, given, dense in axes)
    name += f"x{lanes}" if lanes != 1 else ""
    return Tensor(capsule, address, shape, name, contiguous, bool(flags & READ_ONLY))
