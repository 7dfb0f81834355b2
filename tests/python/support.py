"""Scenes, and stand-ins for another library's arrays."""

from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]

DT = 0.002
GRAVITY = 9.81
BALL_MASS = 1000 * 4 / 3 * np.pi * 0.1**3

#: It falls freely for 10 steps, and touches the floor from step 15 to beyond step 20.
BALL = """
[simulation]
dt = 0.002
duration = 0.02
worlds = 4
seed = 1

[[container]]
name = "room"
shape = "box"
size = [1, 1, 1]
position = [0, 0, 0.5]

[[body]]
name = "ball"
shape = "sphere"
radius = 0.1
resolution = 4
modes = 6
young = 3e5
position = [0, 0, 0.115]
velocity = [0, 0, -0.5]

[vary]
"ball.velocity.x" = { uniform = [-1, 1] }
"""
IN_CONTACT = 17

STATE = ("position", "orientation", "velocity", "angular_velocity", "modal", "modal_velocity")


def state(batch):
    """[W, all numbers]"""
    return np.hstack([batch.read(field).reshape(batch.worlds, -1) for field in STATE])


class Foreign:
    """Hides an array's type, so that only DLPack is left."""

    def __init__(self, array):
        self.array = array
        self.streams = []

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, *, stream=None, **options):
        self.streams.append(stream)
        return self.array.__dlpack__(stream=stream, **options)


class Legacy(Foreign):
    """A producer from before versioned capsules."""

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)


class Unordered(Foreign):
    """A bare address on the device: using it orders no streams."""

    def __dlpack__(self, *, stream=None, **options):
        return self.array.__dlpack__(stream=-1, **options)
