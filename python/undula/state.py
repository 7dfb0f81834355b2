"""What a batch reports about its worlds."""

import enum
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from undula import _native

Out = TypeVar("Out")


class Status(enum.IntEnum):
    """A world that fails is frozen until it is reset. The others go on unchanged."""

    OK = 0
    NON_FINITE = 1
    TOO_FAST = 2
    ESCAPED = 3
    CROWDED = 4
    TANGLED = 5
    UNCONVERGED = 6
    INVALID = 7

    @property
    def advice(self) -> str:
        """What it means and what to change."""
        return _native.status_advice(self)


class Contacts(NamedTuple, Generic[Out]):
    """The first K contacts of each world. Places beyond a world's count hold -1 and 0."""

    #: [W] int32. All that the world has, which may be more than K.
    counts: Out
    #: [W, K, 2] int32: a body, and what it touches. That is a body or, counted on after the
    #: bodies, a container, an obstacle or the fluid's tank, in this order.
    members: Out
    #: [W, K, 9]: the point, the normal towards the first member, and the force on that member.
    values: Out


#: The layout of WorldReport in state.hpp.
REPORT: np.dtype[Any] = np.dtype(
    [
        ("status", np.int32),
        ("stiff", np.bool_),
        ("max_penetration", np.float64),
        ("max_strain", np.float64),
        ("couple_faces", np.float64),
        ("sampled_faces", np.float64),
        ("pressure_iterations", np.float64),
        ("substeps", np.float64),
    ],
    align=True,
)
