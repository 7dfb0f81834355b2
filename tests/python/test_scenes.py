import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import BALL, ROOT

import undula

CORNERS = 0.1 * np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
PART = '[[body]]\nname = "part"\nmesh = "part"\nmodes = 0\nvelocity = [2, 0, 0]'


def test_overrides_take_python_values_or_the_command_lines_text(tmp_path):
    path = tmp_path / "scene.toml"
    path.write_text(BALL)
    values = {
        "simulation.dt": np.float64(0.001),
        "simulation.worlds": np.int64(3),
        "ball.position": np.array([0, 0, 0.5]),
        "output.fields": ("position",),
        "vary.ball.young": {"values": [1e6, 2e6]},
    }
    texts = ["simulation.dt=0.001", "simulation.worlds=3", "vary.ball.young={values=[1e6, 2e6]}"]
    original = undula.load_scene(str(path))
    for scene in (undula.load_scene(path, values), original.changed(texts)):
        assert (scene.dt, scene.worlds, scene.body_names) == (0.001, 3, ["ball"])
        assert scene.varied_values(1)["ball.young"] == 2e6
    assert original.dt == 0.002
    with pytest.raises(undula.InputError, match=r"ball\.young cannot be set to None"):
        original.changed({"ball.young": None})


def test_a_body_comes_from_tets_triangles_or_modes(backend):
    tets = undula.Mesh(CORNERS, tets=[[0, 1, 2, 3]])
    for mesh in (tets, undula.Mesh(CORNERS, FACES), undula.compute_modes(tets, 0)):
        batch = undula.Batch(undula.parse_scene(PART, meshes={"part": mesh}), backend=backend)
        # A sixth of a kilogram at 2 m/s; a surface's solid is sampled on a grid.
        assert_allclose(batch.energy[0, 0], 1 / 3, rtol=0.01)


def test_a_figure_comes_from_text_and_follows_its_targets(backend):
    text = """
    simulation.gravity = [0, 0, 0]
    [[articulation]]
    name = "eel"
    model = "eel"
    [[drive]]
    joint = ["neck", "fin"]
    """
    model = (ROOT / "examples/models/swimmer.xml").read_text()
    batch = undula.Batch(undula.parse_scene(text, models={"eel": model}), 2, backend)
    assert batch.target_names("eel") == ["neck", "fin"]
    assert batch.joint_names() == ["neck", "back", "waist", "fin"]
    batch.write("joint_targets", [[0.1, -0.2], [0, 0.3]], "eel")
    batch.step(100)
    # A default servo closes 5% of its error in each step.
    assert_allclose(batch.joints("eel")[:, [0, 3]], [[0.1, -0.2], [0, 0.3]], atol=0.3 * 0.96**100)
    assert batch.link_poses(0).shape == (2, len(batch.link_names()), 7)


def test_bad_meshes_are_refused_with_the_place():
    with pytest.raises(undula.InputError, match="triangle 1 names vertex 4"):
        undula.Mesh(CORNERS, [[0, 1, 2], [1, 2, 4]])
    with pytest.raises(undula.InputError, match=r"vertices.*\[3, 4\].*\[V, 3\]"):
        undula.Mesh(CORNERS.T, FACES)
    with pytest.raises(undula.InputError, match=r"part.*finite"):
        undula.parse_scene(PART, meshes={"part": undula.Mesh(CORNERS * np.nan, FACES)})


def test_a_mesh_in_millimetres_is_warned_of():
    scene = undula.parse_scene(PART, meshes={"part": undula.Mesh.box([100, 100, 100], 2)})
    with pytest.warns(undula.InputWarning, match="millimetres"):
        undula.Batch(scene)


def test_files_are_read_as_meshes(tmp_path):
    path = tmp_path / "part.obj"
    lines = [f"v {x} {y} {z}" for x, y, z in CORNERS]
    path.write_text("\n".join(lines + [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in FACES]) + "\n")
    for mesh in (undula.read_mesh(path), undula.read_surface(path)):
        assert_array_equal(mesh.vertices, CORNERS)
        assert_array_equal(mesh.triangles, FACES)
