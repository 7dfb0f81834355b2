"""Checks of plain arguments, which give better messages than the native module's."""

import enum
import operator
from typing import Literal, SupportsIndex, TypeVar

from undula import _native
from undula.errors import InputError

Backend = Literal["auto", "cpu", "cuda"]
Precision = Literal["single", "double"]

Choice = TypeVar("Choice", bound=enum.Enum)


def choose(what: str, choices: type[Choice], name: str) -> Choice:
    if name not in choices.__members__:
        raise InputError(f"{what} is {name!r}, but must be one of {', '.join(choices.__members__)}")
    return choices[name]


def whole(what: str, value: SupportsIndex, least: int = 0, bits: int = 32) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{what} is {value!r}, but must be a whole number") from None
    if number < least:
        raise InputError(f"{what} is {number}, but must be at least {least}")
    if number >= 1 << (bits - 1):
        raise InputError(f"{what} is {number}, which is too large")
    return number


def batch_options(
    backend: Backend,
    precision: Precision,
    worlds: int | None,
    first_world: int,
    threads: int,
    device: int,
) -> _native.BatchOptions:
    return _native.BatchOptions(
        choose("backend", _native.Backend, backend),
        choose("precision", _native.Precision, precision),
        0 if worlds is None else whole("worlds", worlds, least=1, bits=64),
        whole("first_world", first_world, bits=64),
        whole("threads", threads),
        whole("device", device),
    )


def poll() -> None:
    """Long native calls call this now and then, which lets Python raise KeyboardInterrupt."""
