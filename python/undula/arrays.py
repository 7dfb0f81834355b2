"""Arrays in a device's memory, which other libraries take through DLPack."""

import functools
import math
from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike, DTypeLike, NDArray

from undula import _dlpack, _native
from undula._options import choose, whole
from undula._streams import Loan, Sharing
from undula.device import Device, wrap_device
from undula.errors import InputError

_NUMPY_METHODS = frozenset(
    ("all", "any", "argmax", "argmin", "astype", "copy", "item", "max", "mean", "min", "nonzero",
     "ravel", "reshape", "std", "sum", "tobytes", "tolist")
)  # fmt: skip


@functools.lru_cache(maxsize=32)
def type_name(dtype: np.dtype[Any]) -> str:
    """Such as "float32" or ">f4". NumPy takes longer over it than a small batch over a step."""
    return str(dtype)


def host_span(array: NDArray[Any]) -> _native.Span:
    """The array must be contiguous, and be kept for as long as the span is used."""
    kind = _native.ElementType[type_name(array.dtype)]
    return _native.Span(array.ctypes.data, array.size, kind, False)


class Array(NDArrayOperatorsMixin):
    """Memory on a device, which lasts as long as this or any tensor made from it.

    `numpy.from_dlpack`, `torch.from_dlpack` and their like share it without a copy. Indexing,
    arithmetic, comparisons and methods such as `any()` and `mean()` give NumPy arrays that are
    copies, on either backend.
    """

    def __init__(self, native: _native.Buffer, writeable: bool) -> None:
        self._native = native
        self._span = native.span()
        self._sharing = Sharing()
        self._writeable = writeable
        self._shape = tuple(native.shape())
        self._device = wrap_device(native.device())

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(self._span.type.name)

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return math.prod(self._shape)

    @property
    def device(self) -> Device:
        return self._device

    def numpy(self) -> NDArray[Any]:
        """A copy on the host. It waits for all work on the device."""
        copy = np.empty(self._shape, self.dtype)
        self._native.download(host_span(copy))
        return copy

    def __dlpack_device__(self) -> tuple[int, int]:
        on_gpu = self._device.backend == "cuda"
        return (_dlpack.CUDA, self._device.index) if on_gpu else (_dlpack.CPU, 0)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:  # noqa: ANN401
        """As in the array API standard. `stream` must last as long as the consumer's tensor."""
        here = self.__dlpack_device__()
        there = here if dl_device is None else (int(dl_device[0]), int(dl_device[1]))
        if there not in (here, (_dlpack.CPU, 0)):
            raise BufferError(f"the array is on DLPack's device {here}, and cannot go to {there}")
        if there != here and copy is not None and not copy:
            raise BufferError("the array is on a GPU, and cannot go to the host without a copy")
        if there[0] == _dlpack.CPU and stream is not None:
            raise InputError("an array on the host takes no stream")
        if stream is not None and whole("the stream", stream, least=-1, bits=65) == 0:
            raise InputError("stream 0 is ambiguous in DLPack; CUDA's default stream is 1")

        owner: object = self
        address, flags = self._span.address, 0 if self._writeable else _dlpack.READ_ONLY
        if there[0] == _dlpack.CPU and (copy or there != here):
            owner = on_host = self.numpy()
            address, flags = on_host.ctypes.data, _dlpack.COPIED
        elif copy:
            owner = on_gpu = Buffer(self._shape, self.dtype, self._device)
            on_gpu.upload(self.numpy())
            address, flags = on_gpu._span.address, _dlpack.COPIED
        elif here[0] == _dlpack.CUDA and stream != _dlpack.NO_STREAM:
            owner = Loan(self, self._sharing, stream or _dlpack.DEFAULT_STREAM)
        versioned = max_version is not None and max_version[0] >= 1
        return _dlpack.export(owner, address, self._shape, self.dtype, there, flags, versioned)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """Shares the memory on the CPU, and copies it from a GPU."""
        if self._device.backend != "cpu":
            if copy is not None and not copy:
                raise InputError("the array is on a GPU, and NumPy can only have a copy")
            return np.asarray(self.numpy(), dtype)
        interface = {
            "version": 3,
            "shape": self._shape,
            "typestr": self.dtype.str,
            "data": (self._span.address, not self._writeable),
        }
        shared = np.asarray(SimpleNamespace(owner=self, __array_interface__=interface))
        return np.asarray(shared, dtype) if copy is None else np.array(shared, dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:  # noqa: ANN401
        written = (*options.get("out", ()), *(inputs[:1] if method == "at" else ()))
        if any(isinstance(target, Array) for target in written):
            raise InputError(self._how_to_write())
        arrays = [np.asarray(one) if isinstance(one, Array) else one for one in inputs]
        if isinstance(options.get("where"), Array):
            options["where"] = np.asarray(options["where"])
        return getattr(ufunc, method)(*arrays, **options)

    def __getitem__(self, index: Any) -> Any:  # noqa: ANN401
        return np.asarray(self)[index].copy()

    def __setitem__(self, index: object, value: object) -> None:
        raise InputError(self._how_to_write())

    def __getattr__(self, name: str) -> Any:  # noqa: ANN401
        if name not in _NUMPY_METHODS:
            raise AttributeError(f"{type(self).__name__} has no {name!r}; its numpy() may have")
        return getattr(self.numpy(), name)

    def __reduce__(self) -> tuple[Any, ...]:
        # Copies and pickles are NumPy arrays. A shallow copy of a view would go on changing.
        return np.asarray, (self.numpy(),)

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("an array without axes has no length")
        return self._shape[0]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.numpy())

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def __repr__(self) -> str:
        prefix = f"{type(self).__name__}("
        values = np.array2string(self.numpy(), separator=", ", prefix=prefix)
        return f"{prefix}{values}, dtype={self.dtype}, backend={self._device.backend!r})"

    def _how_to_write(self) -> str:
        if self._writeable:
            return "a buffer is written by upload(), or through a tensor made with from_dlpack()"
        return "a view is only for reading; change the state with Batch.write()"


class Buffer(Array):
    """Zeroed memory on a device, for a host that has no array library there.

    `dtype` is float32, float64, int32 or uint8, and `device` is a solver's, or by default the CPU.
    """

    def __init__(
        self, shape: int | Sequence[int], dtype: DTypeLike = "float32", device: Device | None = None
    ) -> None:
        lengths = shape if isinstance(shape, Sequence) else (shape,)
        if not isinstance(device, Device | None):
            raise TypeError(f"device is {device!r}, but must be a Device, such as batch.device")
        native = _native.Buffer(
            "cpu" if device is None else device.backend,
            0 if device is None else device.index,
            choose("a buffer's dtype", _native.ElementType, np.dtype(dtype).name),
            [whole("a buffer's length", length, bits=64) for length in lengths],
        )
        super().__init__(native, writeable=True)

    def upload(self, values: ArrayLike) -> None:
        """Copies from the host, after all work on the device."""
        given = np.asarray(values)
        if given.shape not in (self._shape, ()):
            raise InputError(f"the values have the shape {given.shape}, not {self._shape}")
        source = np.ascontiguousarray(
            np.broadcast_to(convert("the values", given, self.dtype), self._shape)
        )
        self._native.upload(host_span(source))


def convert(what: str, given: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Refuses what would change a value by more than rounding."""
    if given.dtype == dtype:
        return given
    if given.size > 0 and given.dtype.kind not in ("biuf" if dtype.kind == "f" else "biu"):
        needed = "real" if dtype.kind == "f" else "whole"
        raise InputError(f"{what}: the array holds {given.dtype}, but must hold {needed} numbers")
    result = given.astype(dtype)
    if dtype.kind != "f" and (result != given).any():
        raise InputError(f"{what}: {given[result != given].flat[0]} is beyond the range of {dtype}")
    return result
