"""`undula export`, against the arrays that the run stored and other people's readers."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import meshio
import numpy as np
import pytest
from gltf import Gltf, Numbers
from scenes import HOSTILE_NAMES, undula_json

# m. Both sides are in single precision, 10 m from the origin.
ROUNDING = 3e-6


def y_up(points: Numbers) -> Numbers:
    return points[..., [0, 2, 1]] * np.array([1, 1, -1])


def assert_close(found: Numbers, expected: Numbers) -> None:
    np.testing.assert_allclose(found, expected, rtol=0, atol=ROUNDING)


def assimp_counts(path: Path) -> dict[str, int]:
    done = subprocess.run(["assimp", "info", path, "--raw"], capture_output=True, check=True)
    lines = re.findall(r"^([A-Za-z ]+): +(\d+)$", done.stdout.decode(errors="replace"), re.M)
    return {label: int(count) for label, count in lines}


def series(path: Path) -> list[tuple[float, Any]]:
    if path.suffix == ".pvd":
        items = ElementTree.parse(path).iter("DataSet")
        listed = [(float(item.attrib["timestep"]), item.attrib["file"]) for item in items]
    else:
        listed = [(item["time"], item["name"]) for item in json.loads(path.read_text())["files"]]
    return [(time, meshio.read(path.parent / name)) for time, name in listed]


@pytest.mark.parametrize("name", ["world.gltf", "world.glb"])
def test_morph_targets_and_nodes_give_the_vertices(
    elastic: Path, tmp_path: Path, name: str
) -> None:
    report = undula_json("export", elastic, "--world", 4, "--out", tmp_path / name)
    assert (report["files"], report["matches_run"]) == ([str(tmp_path / name)], True)
    file = Gltf(tmp_path / name)
    np.testing.assert_allclose(file.times, np.load(elastic / "time.npy"), rtol=1e-7)
    for body in ["ball", "board"]:
        for frame, expected in enumerate(np.load(elastic / f"vertices_{body}.npy")[4]):
            assert_close(file.vertices(body, frame), y_up(expected))

    # The paddle's last corner, after it has turned by 1 rad and moved by 5 cm.
    corner = [10.25 + 0.1 * np.cos(1) - 0.02 * np.sin(1), 0.1 * np.sin(1) + 0.02 * np.cos(1), 0.44]
    assert_close(file.vertices("paddle", 20)[-1], y_up(np.array(corner)))
    assert_close(file.vertices("floor", 20)[:, 1], np.zeros(4))

    counts = assimp_counts(tmp_path / name)
    assert (counts["Meshes"], counts["Animations"], counts["Animation Channels"]) == (5, 1, 3)


def test_assimp_keeps_the_morph_targets_and_their_weights(elastic: Path, tmp_path: Path) -> None:
    undula_json("export", elastic, "--out", tmp_path / "world.glb")
    command = ["assimp", "export", "world.glb", "again.gltf", "-fgltf2"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    meshes = json.loads((tmp_path / "again.gltf").read_text())["meshes"]
    assert [len(mesh["primitives"][0]["targets"]) for mesh in meshes[:2]] == [8, 4]


def test_a_figure_moves_by_its_links(fluid: Path) -> None:
    (path,) = undula_json("export", fluid, "--world", 1, "--format", "gltf")["files"]
    assert Path(path) == fluid / "world_1.gltf"
    file = Gltf(Path(path))
    for frame, expected in enumerate(np.load(fluid / "vertices_fish.npy")[1]):
        links = [file.vertices(f"fish/{link}", frame) for link in ["</script>", "../../tail"]]
        assert_close(np.concatenate(links), y_up(expected))
    assert assimp_counts(Path(path))["Animation Channels"] == 2


def test_meshio_reads_bodies_with_their_displacement(elastic: Path) -> None:
    bodies, fixtures = map(
        Path, undula_json("export", elastic, "--world", 3, "--format", "vtk")["files"]
    )
    frames = series(bodies)
    assert [time for time, _ in frames] == np.load(elastic / "time.npy").tolist()
    ball, board = (np.load(elastic / f"vertices_{name}.npy")[3] for name in ["ball", "board"])
    for frame, (_, mesh) in enumerate(frames):
        assert_close(mesh.points, np.concatenate([ball[frame], board[frame]]))
        # A clamped body has no other motion.
        assert_close(mesh.point_data["displacement"][ball.shape[1] :], board[frame] - board[0])
    assert np.abs(board - board[0]).max() > 0.01
    triangles = mesh.cells_dict["triangle"][mesh.cell_data["body"][0] == 0]
    np.testing.assert_array_equal(triangles, np.load(elastic / "triangles_ball.npy"))

    _, last = series(fixtures)[-1]
    paddle = np.unique(last.cells_dict["triangle"][last.cell_data["fixture"][0] == 2])
    assert_close(last.points[paddle].mean(axis=0), np.array([10.25, 0, 0.4]))


def test_meshio_reads_the_flow_and_faces_that_close_around_the_figure(fluid: Path) -> None:
    files = undula_json("export", fluid, "--world", 1, "--format", "vtk")["files"]
    bodies, _, faces, flow = (series(Path(path))[-1][1] for path in files)
    assert_close(bodies.points, np.load(fluid / "vertices_fish.npy")[1, -1])

    centres = flow.points[flow.cells_dict["hexahedron"]].mean(axis=1)
    cells = tuple(np.floor((centres - [0.76, 1.84, 2.9]) / 0.02).astype(int).T)
    for name, stored in [("velocity", "fluid_velocity"), ("pressure", "pressure")]:
        expected = np.load(fluid / f"{stored}.npy")[1, -1]
        assert np.abs(expected).max() > 0.01
        np.testing.assert_array_equal(flow.cell_data[name][0].squeeze(), expected[cells])

    # By the divergence theorem, the faces hold the figure's volume, to the grid's resolution.
    corners = faces.points[faces.cells_dict["quad"]] - [1, 2, 3]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0])
    assert_close(normals.sum(axis=0), np.zeros(3))
    volume = 1.2**3 * (0.12 * 0.05 * 0.08 + np.pi * 0.03**2 * (0.08 + 0.04))
    assert (corners[:, 0] * normals).sum() / 3 == pytest.approx(volume, rel=0.25)
    assert set(faces.cell_data["sampled"][0]) == {0, 1}


def test_names_are_kept_and_lead_no_file_elsewhere(hostile: Path, tmp_path: Path) -> None:
    undula_json("export", hostile, "--out", tmp_path / "world.gltf")
    assert Gltf(tmp_path / "world.gltf").names[1:] == HOSTILE_NAMES
    assert assimp_counts(tmp_path / "world.gltf")["Animations"] == 1
    undula_json("export", hostile, "--format", "vtk", "--out", tmp_path / "series")
    names = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*")}
    frames = {f"series/bodies_0000{frame}.vtu" for frame in range(3)}
    assert names == {"world.gltf", "series", "series/bodies.pvd"} | frames
