import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import BALL, BALL_MASS, DT, GRAVITY, IN_CONTACT, Foreign, Legacy, state

import undula
from undula import Status, _native

ROUNDING = 1e-5  # Of float32, over a few steps.
MESH_ERROR = 0.02  # Of the volume of a sphere that is 4 cells across.

PADDLE = """
[simulation]
gravity = [0, 0, 0]
[[obstacle]]
name = "paddle"
shape = "box"
size = [0.1, 1, 1]
position = [-0.3, 0, 0]
driven = true
[[body]]
shape = "box"
size = [0.1, 0.1, 0.1]
modes = 0
restitution = 0
"""


def on_device(batch, values, dtype="float32"):
    buffer = undula.Buffer(np.shape(values), dtype, batch.device)
    buffer.upload(values)
    return buffer


def test_a_ball_falls_as_the_closed_form_says(batch):
    batch.step(5)
    t = 5 * DT
    throws = [batch.scene.varied_values(world)["ball.velocity.x"] for world in range(4)]
    assert batch.position.shape == (4, 1, 3)
    assert_allclose(batch.position[:, 0, 0], np.multiply(throws, t), atol=ROUNDING)
    assert_allclose(batch.velocity[:, 0, 2], -0.5 - GRAVITY * t, atol=ROUNDING)
    assert_allclose(batch.time, t, rtol=ROUNDING)
    assert (batch.status == Status.OK).all()
    assert batch.steps_taken == 5


def test_a_force_accelerates_only_the_masked_worlds(batch):
    batch.write("force", [[0, 100, 0]], mask=[True, False, True, False])
    batch.step(5)
    speed = 100 / BALL_MASS * 5 * DT
    assert_allclose(batch.velocity[:, 0, 1], [speed, 0, speed, 0], rtol=MESH_ERROR, atol=ROUNDING)


def test_forces_on_vertices_add_up_at_the_centre(batch):
    forces = np.zeros(batch.shape("vertex_forces", "ball"))
    forces[:, :, 1] = 100 / forces.shape[1]
    batch.write("vertex_forces", forces, "ball")
    batch.step(5)
    assert_allclose(batch.velocity[:, 0, 1], 100 / BALL_MASS * 5 * DT, rtol=MESH_ERROR)


def test_a_body_that_is_off_stays_where_it_is(batch):
    batch.enabled = [[1], [0], [1], [1]]
    before = batch.read("position")
    batch.step(3)
    assert (batch.position != before).any(axis=(1, 2)).tolist() == [True, False, True, True]


def test_vertices_and_normals_are_those_of_a_sphere(batch):
    offsets = batch.vertices("ball") - batch.position
    assert_allclose(offsets[0], batch.surface(0).vertices, atol=ROUNDING)
    assert_allclose(np.linalg.norm(offsets, axis=2), 0.1, atol=ROUNDING)
    assert (np.sum(batch.normals() * offsets / 0.1, axis=2) > 0.98).all()  # Within 11 degrees.


@pytest.mark.parametrize("wrap", [lambda array: array, Foreign, Legacy])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_arrays_of_any_producer_go_in_and_out(batch, wrap, dtype):
    values = np.arange(12, dtype=dtype).reshape(4, 1, 3)
    for source in (values, on_device(batch, values, dtype)):
        for out in (np.zeros_like(values), on_device(batch, 0 * values, dtype)):
            batch.velocity = 0
            batch.write("velocity", wrap(source))
            given = wrap(out)
            assert batch.read("velocity", out=given) is given
            assert_array_equal(out, values)


def test_inputs_on_the_host_are_converted(batch):
    values = np.arange(12).reshape(4, 1, 3)
    strided = np.repeat(values, 2, axis=2).astype("f4")[:, :, ::2]
    for given in (values, values.tolist(), values.astype("f2"), values.astype(">f8"), strided):
        batch.velocity = 0
        batch.velocity = given
        assert_array_equal(batch.velocity, values)


def test_every_way_of_choosing_worlds_resets_the_same(batch):
    fresh = state(batch)
    flags = np.array([False, True, False, True])
    ways = [[1, 3], (3, 1, 3), {1, 3}, range(1, 4, 2), np.array([1, 3]), flags, flags.tolist()]
    buffer = on_device(batch, flags, "uint8")
    for worlds in [*ways, flags.view(np.uint8), Foreign(flags), buffer, Foreign(buffer)]:
        batch.step()
        batch.reset([])
        batch.reset(worlds)
        assert_array_equal((state(batch) == fresh).all(axis=1), flags)
    batch.reset()
    assert_array_equal(state(batch), fresh)


def test_a_redraw_begins_a_new_episode(batch):
    first = batch.read_parameter("ball.velocity.x")
    batch.reset(2, redraw=True)
    second = batch.read_parameter("ball.velocity.x")
    assert (first != second).tolist() == [False, False, True, False]
    assert batch.episode.tolist() == [0, 0, 1, 0]
    assert_allclose(batch.velocity[:, 0, 0], second, rtol=ROUNDING)


def test_a_parameter_acts_in_the_masked_worlds(batch):
    batch.write_parameter("simulation.gravity", [0, 0, 0], mask=np.arange(4) < 2)
    batch.step(5)
    fallen = -0.5 - GRAVITY * 5 * DT
    assert_allclose(batch.velocity[:, 0, 2], [-0.5, -0.5, fallen, fallen], atol=ROUNDING)


def test_contacts_of_a_resting_box_carry_its_weight(backend):
    text = (
        BALL.split("[[body]]")[0] + PADDLE[PADDLE.index("[[body]]") :] + "position = [0, 0, 0.05]"
    )
    batch = undula.Batch(undula.parse_scene(text), 2, backend)
    batch.step(20)
    counts, members, values = batch.contacts()
    assert members.shape == (2, counts.max(), 2)
    assert (members[0, : counts[0]] == [0, 1]).all()
    assert_allclose(values[0, : counts[0], 5], 1, atol=ROUNDING)
    assert_allclose(values[:, :, 8].sum(axis=1), GRAVITY, rtol=0.01)  # The solver's residual.
    assert_array_equal(batch.contacts(1).counts, counts)


def test_a_fixture_takes_a_whole_long_call_to_reach_its_target(backend):
    batch = undula.Batch(undula.parse_scene(PADDLE), backend=backend)
    assert batch.driven_fixture_names == ["paddle"]
    batch.fixture_targets = [[0.1, 0, 0, 1, 0, 0, 0]]
    batch.step(200)
    assert_allclose(batch.velocity[0, 0, 0], 0.4 / (200 * DT), rtol=0.01)


def test_load_worlds_gives_those_worlds_of_the_scene(scene, batch):
    expected = state(batch)[2:]
    batch.step()
    batch.load_worlds(2, 2)
    assert (batch.first_world, batch.worlds) == (2, 2)
    assert_array_equal(state(batch), expected)


def test_reports_have_the_columns_of_the_library(batch):
    batch.step(IN_CONTACT)
    reports = batch.reports()
    assert reports.shape == (4,)
    assert not reports["status"].any() and not reports["stiff"].any()
    assert ((reports["max_strain"] > 0) & (reports["max_strain"] < 0.25)).all()
    names = [_native.status_name(code) for code in range(len(Status) + 1)]
    assert names == [*(status.name.lower() for status in Status), "unknown"]


def test_a_snapshot_restores_on_the_other_backend(scene, cuda):
    cpu, gpu = (undula.Batch(scene, backend=name) for name in ("cpu", cuda))
    cpu.step(IN_CONTACT)
    gpu.restore(cpu.snapshot())
    assert_array_equal(state(gpu), state(cpu))
