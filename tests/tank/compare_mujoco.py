"""Compares joint accelerations with MuJoCo's at random states, with its fluid forces off."""

import argparse
import subprocess
import sys
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import NDArray

STATES = 200
TOLERANCE = 1e-6  # Absolute, in m/s^2 and rad/s^2.


def sample(path: Path, count: int) -> tuple[int, NDArray[np.float64], NDArray[np.float64]]:
    """The number of positions; rows of positions, velocities and forces; the accelerations."""
    model = mujoco.MjModel.from_xml_path(str(path))
    model.opt.density = 0
    model.opt.viscosity = 0
    model.opt.gravity = [0, 0, -9.81]
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONSTRAINT)
    data = mujoco.MjData(model)
    random = np.random.default_rng(1)
    states = []
    accelerations = []
    for _ in range(count):
        # Short decimals, so that a state can be written into a test exactly.
        data.qpos = random.uniform(-1, 1, model.nq).round(2)
        data.qvel = random.uniform(-3, 3, model.nv).round(2)
        data.qfrc_applied = random.uniform(-1, 1, model.nv).round(2)
        states.append(np.concatenate([data.qpos, data.qvel, data.qfrc_applied]))
        mujoco.mj_normalizeQuat(model, data.qpos)
        mujoco.mj_forward(model, data)
        accelerations.append(data.qacc.copy())
    return model.nq, np.array(states), np.array(accelerations)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="build/bin/undula_accelerations")
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--show", action="store_true", help="print MuJoCo's first state and result")
    options = parser.parse_args()
    passed = True
    for path in options.models:
        positions, states, expected = sample(path, STATES)
        output = subprocess.run(
            [options.program, path, str(positions)],
            input=" ".join(map(str, states.flat)),
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout
        found = np.array(output.split(), dtype=float).reshape(expected.shape)
        error = np.abs(found - expected).max()
        passed = passed and bool(error <= TOLERANCE)
        print(
            f"{path.name}: {STATES} states, accelerations up to {np.abs(expected).max():.3g}, "
            f"largest difference from MuJoCo {mujoco.__version__}: {error:.2g}"
        )
        if options.show:
            print(states[0].tolist(), expected[0].tolist(), sep="\n")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
