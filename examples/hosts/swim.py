"""Usage: python swim.py [cpu|cuda]

Three swimmers in one Gymnasium vector environment: one keeps still, and the others send a wave from
head to tail, each with its own amplitude. It needs the package with its extra `gym`.
"""

import sys

import gymnasium
import numpy as np

AMPLITUDES = np.array([0.0, 0.5, 0.7])  # rad
FREQUENCY = 1.0  # Hz
LAG = 1.2  # rad, from each joint to the next
ACTION_SECONDS = 0.04
STEPS = 50


def main() -> None:
    envs = gymnasium.make_vec(
        "undula.gym:undula/Swimmer-v0",
        num_envs=len(AMPLITUDES),
        backend=sys.argv[1] if len(sys.argv) > 1 else "auto",
        max_episode_steps=STEPS,
    )
    envs.reset(seed=0)
    returns = np.zeros(envs.num_envs)
    for step in range(STEPS):
        phases = 2 * np.pi * FREQUENCY * step * ACTION_SECONDS - LAG * np.arange(4)
        _, rewards, terminated, _, _ = envs.step(np.outer(AMPLITUDES, np.sin(phases)))
        if terminated.any():
            sys.exit("a world failed")
        returns += rewards
    for amplitude, earned in zip(AMPLITUDES, returns, strict=True):
        print(f"amplitude {amplitude:.1f} rad: return {earned:.3f}")


if __name__ == "__main__":
    main()
