"""A reset judges the starts that set-up has not seen by the same rules."""

import numpy as np
import pytest

import undula
from undula import Status

#: A hall given as a mesh, with a block and an open sheet in it, under a driven ceiling.
SCENE = """
container = [{ mesh = "hall" }]
obstacle = [
  { shape = "box", size = [0.4, 0.4, 0.4], position = [0.5, 0, 0], orientation = [2, 0, 0, 1] },
  { mesh = "sheet", position = [0, 0.5, 0] },
  { shape = "plane", normal = [0, 0, -1], position = [0, 0, 0.5], driven = true },
]
body = [
  { name = "large", mesh = "cube", modes = 0, scale = 3, position = [-0.5, 0, 0] },
  { name = "small", mesh = "cube", modes = 0 },
]
"""
MESHES = {
    "hall": undula.Mesh.box([2, 2, 2], 1).surface(),
    "cube": undula.Mesh.box([0.1, 0.1, 0.1], 1),
    "sheet": undula.Mesh([[-0.2, -0.2, 0], [0.2, -0.2, 0], [0, 0.2, 0]], [[0, 1, 2]]),
}
STARTS = {
    (0, 0, 0): True,
    (0.5, 0, 0.24): True,  # 1 cm in the block.
    (0.5, 0, 0.19): False,
    (0.5, 0, 0): False,
    (-0.31, 0, 0): True,  # 1 cm in the other body.
    (-0.36, 0, 0): False,
    (-0.5, 0, 0): False,
    (0, -0.96, 0): True,  # 1 cm in the hall's wall.
    (0, -1.01, 0): False,
    (0, -5, 0): False,
    (0, 0.5, -0.06): True,  # A sheet has no inside.
    (0, 0, 0.46): True,  # 1 cm in the ceiling.
    (0, 0, 0.7): False,
}


def test_a_reset_fails_the_starts_that_set_up_refuses(backend):
    scene = undula.parse_scene(SCENE, meshes=MESHES)
    for position, sound in STARTS.items():
        if not sound:
            with pytest.raises(undula.InputError, match=r"'small'.* starts"):
                undula.Batch(scene.changed({"small.position": position}), backend="cpu")

    batch = undula.Batch(scene, len(STARTS), backend)
    batch.write_parameter("small.position", list(STARTS))
    batch.reset()
    expected = [Status.OK if sound else Status.INVALID for sound in STARTS.values()]
    assert batch.status.tolist() == expected

    batch.write_parameter("small.position", [0, 0, 0])
    batch.reset()
    assert not batch.status.any()


def test_a_redraw_into_another_body_fails_its_world(backend):
    draws = {"vary.small.position.x": {"uniform": [-0.5, 0.0]}}
    batch = undula.Batch(undula.parse_scene(SCENE, draws, meshes=MESHES), 1, backend)
    depths, failed = [], []
    for _ in range(20):
        batch.reset(redraw=True)
        depths.append(-0.3 - batch.position[0, 1, 0])
        failed.append(batch.status[0] == Status.INVALID)
    # The rule is a quarter of the cube's side, as nearly as its probes can tell.
    clear = np.abs(np.subtract(depths, 0.035)) > 0.015
    assert 0 < sum(failed) < len(failed)
    assert (np.greater(depths, 0.035) == failed)[clear].all()
