"""What Undula raises, and warns of."""

import warnings
from collections.abc import Iterable


class Error(RuntimeError):
    """Any failure that the library reports."""


class InputError(Error, ValueError):
    """An argument, a scene or a file is wrong. The call has changed nothing."""


class OutOfMemory(InputError, MemoryError):  # noqa: N818 - as in C++
    """The host or a device has no room. Asking for less may succeed."""


class InputWarning(UserWarning):
    """Something odd that was accepted or repaired, such as a mesh that seems to be in mm."""


def warn(messages: Iterable[str]) -> None:
    """Blames the caller of the public function that calls this."""
    for message in messages:
        warnings.warn(message, InputWarning, stacklevel=3)
