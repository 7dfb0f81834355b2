"""The devices that can simulate."""

from dataclasses import dataclass

from undula import _native


@dataclass(frozen=True)
class Device:
    backend: str  #: "cpu" or "cuda".
    index: int  #: Among its backend's devices.
    name: str
    memory_bytes: int
    emulated: bool  #: The test emulator: its results count, its speed does not.


def wrap_device(found: _native.Device) -> Device:
    return Device(found.backend, found.index, found.name, found.memory_bytes, found.emulated)


def devices() -> list[Device]:
    """The CPU, then each GPU."""
    return [wrap_device(found) for found in _native.devices()]


def cuda_problem() -> str:
    """Why devices() lists no GPU; empty if it lists one."""
    return _native.cuda_problem()
