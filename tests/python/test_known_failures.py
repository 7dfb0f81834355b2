"""What has gone wrong with batches in other simulators."""

import numpy as np
from numpy.testing import assert_array_equal
from support import IN_CONTACT, state

import undula
from undula import Status

CROWD = """
[simulation]
max_neighbours = 2
[[body]]
name = "block"
shape = "box"
size = [0.1, 0.1, 0.1]
resolution = 2
modes = 0
order = 1
copies = 8
spacing = 0.1001
[vary]
block.scale = { values = [0.1, 1, 0.2] }
"""


def poison(batch, world):
    batch.write("velocity", np.nan, mask=np.arange(batch.worlds) == world)


def test_one_nan_fails_its_world_and_leaves_the_others_bit_identical(scene, batch, backend):
    sound = undula.Batch(scene, backend=backend)
    poison(batch, 1)
    for each in (batch, sound):
        each.step(IN_CONTACT)
    assert batch.status.tolist() == [Status.OK, Status.NON_FINITE, Status.OK, Status.OK]
    assert_array_equal(state(batch)[[0, 2, 3]], state(sound)[[0, 2, 3]])


def test_a_world_that_is_reset_after_a_nan_in_contact_equals_a_fresh_one(batch):
    batch.step(IN_CONTACT)
    fresh = state(batch)
    assert batch.contacts().counts.all()
    poison(batch, 1)
    batch.step(2)
    batch.reset(batch.status != Status.OK)
    batch.step(IN_CONTACT)
    assert not batch.status.any()
    assert_array_equal(state(batch)[1], fresh[1])


def test_a_full_contact_buffer_gives_a_status_that_names_the_limit(backend):
    batch = undula.Batch(undula.parse_scene(CROWD), backend=backend)
    batch.step()
    assert batch.status.tolist() == [Status.OK, Status.CROWDED, Status.OK]
    assert "simulation.max_neighbours" in Status(batch.status[1]).advice
    assert np.isfinite(batch.position).all()


def test_a_world_has_the_same_bits_alone_and_among_many(scene, backend):
    worlds = 2048 if backend == "cpu" else 20
    many = undula.Batch(scene, worlds, backend)
    alone = undula.Batch(scene, 1, backend, first_world=worlds - 3, threads=1)
    many.step(IN_CONTACT + 3)
    for _ in range(IN_CONTACT + 3):
        alone.step()
    assert_array_equal(state(alone)[0], state(many)[worlds - 3])


def test_a_snapshot_in_contact_replays_bit_for_bit(scene, batch, backend):
    batch.step(IN_CONTACT)
    assert batch.contacts().counts.all() and batch.modal().any()
    snapshot = batch.snapshot()
    assert isinstance(snapshot, bytes)
    batch.step(5)
    expected = state(batch)
    for replay in (batch, undula.Batch(scene, backend=backend)):
        replay.restore(snapshot)
        replay.step(5)
        assert_array_equal(state(replay), expected)
