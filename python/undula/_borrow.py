"""Turns a caller's arrays into addresses for the native module, or says why it cannot."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from undula import _dlpack, _native
from undula._streams import NOTHING, Borrowed, Queue
from undula.arrays import Array, convert, host_span, type_name
from undula.errors import InputError

Input = ArrayLike | _dlpack.Producer

#: A name stands for a length that is free.
Shape = tuple[int | str, ...]

#: The types that serve without conversion. Others become the first.
Types = tuple[str, ...]
REAL: Types = ("float64", "float32")
INTEGER: Types = ("int32",)
FLAG: Types = ("uint8", "bool")


def types_like(kind: _native.ElementType) -> Types:
    return {"int32": INTEGER, "uint8": FLAG}.get(kind.name, REAL)


def on_gpu(what: str, array: Any) -> int | None:  # noqa: ANN401
    """Which GPU holds the array, if any does."""
    if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack_device__"):
        return None
    kind, index = array.__dlpack_device__()
    if kind in (_dlpack.CUDA, _dlpack.CUDA_MANAGED):
        return int(index)
    if kind not in (_dlpack.CPU, _dlpack.CUDA_HOST):
        raise InputError(f"{what}: the array is on a device of DLPack's type {int(kind)}, not CUDA")
    return None


def to_numpy(what: str, values: Any) -> NDArray[Any]:  # noqa: ANN401
    if not isinstance(values, np.ndarray | Array) and hasattr(values, "__dlpack__"):
        if on_gpu(what, values) is not None:
            raise InputError(f"{what}: the array is on a GPU, but must be on the host")
        return np.from_dlpack(values)
    try:
        return np.asarray(values)
    except ValueError as error:
        raise InputError(f"{what}: {error}") from None


def check_shape(what: str, given: tuple[int, ...], shape: Shape | None) -> None:
    if shape is not None and (
        len(given) != len(shape)
        or any(a != b and not isinstance(b, str) for a, b in zip(given, shape, strict=True))
    ):
        found, needed = (", ".join(map(str, lengths)) for lengths in (given, shape))
        raise InputError(f"{what}: the array has the shape [{found}], but must have [{needed}]")


def host_array(
    what: str, values: Input, types: Types, shape: Shape | None, spread: bool = False
) -> NDArray[Any]:
    """Contiguous and of one of the types. `spread` repeats one number, or one world's values."""
    array = to_numpy(what, values)
    if array.dtype == bool and types is FLAG:
        array = array.view(np.uint8)
    elif type_name(array.dtype) not in types:
        array = convert(what, array, np.dtype(types[0]))
    if spread and shape is not None and array.shape in ((), shape[1:]):
        array = np.broadcast_to(array, tuple(map(int, shape)))
    elif array.shape == (0,) and shape is not None and isinstance(shape[0], str):
        array = array.reshape(0, *(0 if isinstance(one, str) else one for one in shape[1:]))
    check_shape(what, array.shape, shape)
    return np.require(array, requirements=("C", "A"))


def _in_place(
    queue: Queue, what: str, array: object, types: Types, shape: Shape | None, writes: bool
) -> Borrowed:
    gpu = on_gpu(what, array)
    if gpu is not None and not (queue.on_gpu and gpu == queue.device.index):
        place = f"GPU {queue.device.index}" if queue.on_gpu else "the CPU"
        raise InputError(f"{what}: the array is on GPU {gpu}, but the work is on {place}")
    sharing = None
    on_device = gpu is not None
    if isinstance(array, Array):
        name, frozen = type_name(array.dtype), not array._writeable
        tensor = _dlpack.Tensor(array, array._span.address, array.shape, name, True, frozen)
        sharing = array._sharing if on_device else None
        # For the CPU backend the host is the device, so that a Buffer acts alike on both.
        on_device = on_device or not queue.on_gpu
    elif isinstance(array, np.ndarray):
        dense, frozen = array.flags.c_contiguous, not array.flags.writeable
        name = type_name(array.dtype)
        tensor = _dlpack.Tensor(array, array.ctypes.data, array.shape, name, dense, frozen)
    elif hasattr(array, "__dlpack__"):
        tensor = _dlpack.take(array, queue.stream if on_device else None)
    else:
        raise InputError(f"{what}: a {type(array).__name__} cannot be filled; give an array")

    if tensor.type_name not in types:
        needed = " or ".join(sorted(types))
        raise InputError(f"{what}: the array holds {tensor.type_name}, but must hold {needed}")
    check_shape(what, tensor.shape, shape)
    if not tensor.contiguous:
        raise InputError(f"{what}: the array is not contiguous in C order")
    if writes and tensor.read_only:
        raise InputError(f"{what}: the array is read-only")
    kind = _native.ElementType["uint8" if types is FLAG else tensor.type_name]
    size = math.prod(tensor.shape)
    gpu_bytes = 0 if gpu is None else size * np.dtype(kind.name).itemsize
    span = _native.Span(tensor.address, size, kind, on_device)
    return Borrowed(span, tensor.shape, tensor.owner, gpu_bytes, sharing)


def source(
    queue: Queue,
    what: str,
    values: Input | None,
    types: Types,
    shape: Shape | None,
    spread: bool = False,
) -> Borrowed:
    """Values on the host are converted if need be. Those on the device are used as they are."""
    if values is None:
        return NOTHING
    if isinstance(values, Array) or on_gpu(what, values) is not None:
        return _in_place(queue, what, values, types, shape, writes=False)
    array = host_array(what, values, types, shape, spread)
    return Borrowed(host_span(array), array.shape, array)


def target(queue: Queue, what: str, out: object, types: Types, shape: Shape) -> Borrowed:
    """An array that the call fills, and that is therefore never converted."""
    return _in_place(queue, what, out, types, shape, writes=True)


def mask(queue: Queue, flags: Input | None, count: int) -> Borrowed:
    if flags is not None and not isinstance(flags, Array) and on_gpu("the mask", flags) is None:
        flags = to_numpy("the mask", flags)
        if type_name(flags.dtype) not in FLAG:
            raise InputError(
                f"the mask: the array holds {flags.dtype}, but must hold bool or uint8"
            )
    return source(queue, "the mask", flags, FLAG, (count,))


def selection(queue: Queue, noun: str, chosen: object, count: int) -> Borrowed:
    """A mask, from a mask or from indices."""
    which: Any = list(chosen) if isinstance(chosen, set | frozenset) else chosen
    what = f"the {noun}s"
    if which is None or isinstance(which, Array) or on_gpu(what, which) is not None:
        return mask(queue, which, count)
    indices = to_numpy(what, which)
    if type_name(indices.dtype) in FLAG:
        return mask(queue, indices, count)
    if indices.ndim > 1:
        raise InputError(f"{what}: the indices have {indices.ndim} axes, but must have one")
    indices = convert(what, indices.reshape(-1), np.dtype(np.int64))
    if (outside := indices[(indices < 0) | (indices >= count)]).size > 0:
        raise InputError(f"there is no {noun} {outside[0]}: they run from 0 to {count - 1}")
    if len(indices) == count > 2 and indices.max() <= 1:
        raise InputError(f"{what}: these integers look like a mask, which must hold bool or uint8")
    flags = np.zeros(count, bool)
    flags[indices] = True
    return mask(queue, flags, count)
