"""The swimmer as a Gymnasium environment. Importing this registers "undula/Swimmer-v0".

An action is the four joints' target angles, from -1 to 1 rad. An observation is their angles and
speeds, then the eel's position, orientation, velocity and angular velocity: 21 numbers. The reward
is the speed along x in m/s, less `control_cost` times the sum of the squared actions. An episode
terminates only if its world fails.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from undula import _borrow, _native
from undula._options import Backend, whole
from undula.batch import Batch
from undula.errors import InputError
from undula.scene import Overrides, load_scene
from undula.state import Status

Floats = NDArray[np.float32]
Info = dict[str, Any]

_OBSERVED = (
    "joints",
    "joint_velocities",
    "position",
    "orientation",
    "velocity",
    "angular_velocity",
)
_LARGEST_OBSERVATION = 1e3
_EPISODE_STEPS = 200


class _Swimmers:
    """The task, for any number of worlds."""

    def __init__(
        self,
        worlds: int,
        backend: Backend = "auto",
        threads: int = 0,
        device: int = 0,
        overrides: Overrides | None = None,
        frame_skip: int = 4,
        reset_noise: float = 0.05,
        control_cost: float = 1e-3,
        render_mode: None = None,
    ) -> None:
        if render_mode is not None:
            raise InputError(f"render_mode is {render_mode!r}, but the swimmer does not render")
        model = Path(_native.__file__).with_name("swimmer.xml").read_text()
        path = Path(__file__).with_name("swimmer.toml")
        scene = load_scene(path, overrides, models={"swimmer.xml": model})
        self.batch = Batch(scene, worlds, backend, threads=threads, device=device)
        self.frame_skip = whole("frame_skip", frame_skip, least=1)
        self.reset_noise = reset_noise
        self.control_cost = control_cost
        self.action_space = Box(-1, 1, self.batch.shape("joint_targets")[1:])
        self.observation_space = Box(
            -_LARGEST_OBSERVATION, _LARGEST_OBSERVATION, self.observe().shape[1:]
        )

    def reset(self, mask: NDArray[np.bool_], generators: Sequence[np.random.Generator]) -> None:
        angles = np.zeros(self.batch.shape("joints"))
        for world in np.flatnonzero(mask).tolist():
            angles[world] = self.reset_noise * generators[world].uniform(-1, 1, angles.shape[1])
        self.batch.reset(mask)
        self.batch.write("joints", angles, mask=mask)

    def step(self, actions: Floats) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """Returns the rewards and the statuses."""
        targets = np.clip(actions, -1, 1)
        before = self.batch.read("position")[:, 0, 0]
        self.batch.write("joint_targets", targets)
        self.batch.step(self.frame_skip)
        status = self.batch.read("status").astype(np.int64)
        travel = self.batch.read("position")[:, 0, 0].astype(float) - before
        effort = np.square(targets, dtype=float).sum(axis=1)
        rewards = travel / (self.frame_skip * self.batch.scene.dt) - self.control_cost * effort
        return np.where(status == Status.OK, rewards, 0.0), status

    def observe(self) -> Floats:
        parts = [self.batch.read(field).reshape(self.batch.worlds, -1) for field in _OBSERVED]
        # A world that has failed may hold anything.
        values: Floats = np.nan_to_num(np.concatenate(parts, axis=1))
        return values.clip(-_LARGEST_OBSERVATION, _LARGEST_OBSERVATION)


def _actions(given: Floats, space: gymnasium.Space[Any]) -> Floats:
    return _borrow.host_array("actions", given, _borrow.REAL, space.shape)


class SwimmerEnv(gymnasium.Env[Floats, Floats]):
    """One swimmer. The options are those of SwimmerVectorEnv."""

    def __init__(self, **options: Any) -> None:  # noqa: ANN401
        self._task = _Swimmers(1, **options)
        self.batch = self._task.batch
        self.action_space = self._task.action_space
        self.observation_space = self._task.observation_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        self._task.reset(np.ones(1, bool), [self.np_random])
        return self._task.observe()[0], {}

    def step(self, action: Floats) -> tuple[Floats, float, bool, bool, Info]:
        rewards, statuses = self._task.step(_actions(action, self.action_space)[None])
        status = int(statuses[0])
        observation = self._task.observe()[0]
        return observation, float(rewards[0]), status != Status.OK, False, {"status": status}


class SwimmerVectorEnv(VectorEnv[Floats, Floats, NDArray[Any]]):
    """Many swimmers in one batch. World i behaves as a SwimmerEnv with the seed plus i.

    Further options: `backend`, `threads` and `device` as for a Batch; `overrides` of the scene;
    `frame_skip`, the steps of 10 ms for each action; `reset_noise`, the largest starting angle of a
    joint in rad; and `control_cost`.
    """

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = _EPISODE_STEPS,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,  # noqa: ANN401
    ) -> None:
        self._mode = AutoresetMode(autoreset_mode)
        self._task = _Swimmers(num_envs, **options)
        self._limit = np.inf if max_episode_steps is None else max_episode_steps
        self._generators: list[np.random.Generator] = []
        self._steps = np.zeros(num_envs, int)
        self._ended = np.zeros(num_envs, bool)
        self.batch = self._task.batch
        self.num_envs = num_envs
        self.metadata = {"autoreset_mode": self._mode, "render_modes": []}
        self.single_action_space = self._task.action_space
        self.single_observation_space = self._task.observation_space
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Floats, Info]:
        """Resets all worlds, or those of `options["reset_mask"]`."""
        count = self.num_envs
        flags = (options or {}).get("reset_mask", True)
        mask = _borrow.host_array("reset_mask", flags, _borrow.FLAG, (count,), spread=True) != 0
        if seed is None or isinstance(seed, int):
            super().reset(seed=seed)
            seed = [None] * count if seed is None else range(seed, seed + count)
        if len(seed) != count:
            raise InputError(f"there are {len(seed)} seeds for {count} worlds")
        self._generators = self._generators or self.np_random.spawn(count)
        for world in np.flatnonzero(mask).tolist():
            if seed[world] is not None:
                self._generators[world] = seeding.np_random(seed[world])[0]
        self._reset(mask)
        return self._task.observe(), {}

    def step(
        self, actions: Floats
    ) -> tuple[Floats, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        if not self._generators:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        if self._mode is AutoresetMode.DISABLED and self._ended.any():
            raise gymnasium.error.ResetNeeded("reset the worlds that have ended, by a reset_mask")
        rewards, status = self._task.step(_actions(actions, self.action_space))
        self._steps += 1
        stepped = ~self._ended
        self._reset(self._ended)
        rewards[~stepped], status[~stepped] = 0, Status.OK
        terminated, truncated = status != Status.OK, self._steps >= self._limit
        self._ended = terminated | truncated
        info: Info = {"status": status, "_status": stepped}
        if self._mode is AutoresetMode.SAME_STEP and self._ended.any():
            last = self._task.observe()
            for world in np.flatnonzero(self._ended).tolist():
                final = {"final_obs": last[world], "final_info": {"status": int(status[world])}}
                info = self._add_info(info, final, world)
                status[world], stepped[world] = Status.OK, False
            self._reset(self._ended)
        return self._task.observe(), rewards, terminated, truncated, info

    def _reset(self, mask: NDArray[np.bool_]) -> None:
        if mask.any():
            self._task.reset(mask, self._generators)
            self._steps[mask] = 0
            self._ended = self._ended & ~mask


gymnasium.register(
    "undula/Swimmer-v0",
    entry_point="undula.gym:SwimmerEnv",
    vector_entry_point="undula.gym:SwimmerVectorEnv",
    max_episode_steps=_EPISODE_STEPS,
)
