import re
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList, NormalizeObservation, RecordEpisodeStatistics
from numpy.testing import assert_allclose
from support import ROOT

import undula

ID = "undula.gym:undula/Swimmer-v0"
SMALL = {
    "frame_skip": 1,
    "overrides": {"fluid.size": [0.8, 0.2, 0.2], "fluid.cell": 0.05, "eel.position": [0, 0, 0]},
}
# Its grid is too coarse for the eel, which does not matter to the interface.
pytestmark = pytest.mark.filterwarnings("ignore:.*thinner than the grid:undula.InputWarning")


def test_one_swimmer_passes_gymnasiums_checker_without_a_warning(backend):
    options = SMALL if backend == "cuda" else {}
    check_env(gymnasium.make(ID, backend=backend, **options).unwrapped)


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_the_batch_behaves_as_gymnasiums_own_vector_of_single_swimmers(backend, mode):
    options = {"num_envs": 2, "backend": backend, "max_episode_steps": 2, **SMALL}
    ours = gymnasium.make_vec(ID, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(
        ID, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options
    )
    assert ours.metadata["autoreset_mode"] is mode
    assert (ours.action_space, ours.observation_space) == (
        theirs.action_space,
        theirs.observation_space,
    )
    assert data_equivalence(ours.reset(seed=7), theirs.reset(seed=7), exact=True)
    ours.action_space.seed(0)
    for step in range(5):
        actions = ours.action_space.sample()
        result = ours.step(actions)
        assert result[0] in ours.observation_space
        assert data_equivalence(result, theirs.step(actions), exact=True)
        mask = result[3] if mode is AutoresetMode.DISABLED else np.zeros(2, bool)
        mask = mask | [step == 0, False]  # So that the episodes end at different steps.
        if mask.any():
            starts = [envs.reset(options={"reset_mask": mask}) for envs in (ours, theirs)]
            assert data_equivalence(*starts, exact=True)


def test_a_world_that_fails_terminates_alone_and_starts_again(backend):
    envs = gymnasium.make_vec(ID, num_envs=2, backend=backend, **SMALL)
    envs.reset(seed=0)
    observations, rewards, terminated, _, info = envs.step([[0] * 4, [np.nan] * 4])
    assert terminated.tolist() == [False, True]
    assert info["status"][1] == undula.Status.NON_FINITE
    assert observations in envs.observation_space and np.isfinite(rewards).all()
    for _ in range(2):
        assert not envs.step(np.zeros((2, 4)))[2].any()
    assert_allclose(envs.batch.time, [0.03, 0.01], rtol=1e-6)
    with pytest.raises(ValueError, match=r"actions.*\[4\].*\[2, 4\]"):
        envs.step(np.zeros(4))


def test_gymnasiums_vector_wrappers_count_its_episodes():
    envs = gymnasium.make_vec(ID, num_envs=2, max_episode_steps=2, **SMALL)
    envs = DictInfoToList(RecordEpisodeStatistics(NormalizeObservation(envs)))
    envs.reset(seed=0)
    envs.action_space.seed(0)
    steps = [envs.step(envs.action_space.sample()) for _ in range(5)]
    assert ["episode" in step[4][0] for step in steps] == [False, True, False, False, True]
    assert_allclose(steps[4][4][1]["episode"]["r"], steps[3][1][1] + steps[4][1][1])
    envs.close()


def test_a_travelling_wave_earns_more_than_keeping_still():
    host = [sys.executable, ROOT / "examples/hosts/swim.py", "cpu"]
    output = subprocess.run(host, capture_output=True, text=True, check=True).stdout
    still, *waves = map(float, re.findall(r"return (\S+)", output))
    # A return of 1 is 4 cm, and straightening the random first pose moves the eel far less.
    assert len(waves) == 2 and abs(still) < 0.25 and min(waves) > 1
