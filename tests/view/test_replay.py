"""What `view` and `export` replay, check and refuse, and what a run's own page holds."""

import base64
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from gltf import Gltf
from scenes import ELASTIC, FLUID, page_data, run_scene, summary, undula, undula_json

PEBBLE = """
[simulation]
duration = 0.01

[[body]]
name = "pebble"
shape = "box"
size = [1, 1, 1]
resolution = 2
modes = 0
"""

TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 {}\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"


@pytest.mark.parametrize("run", ["elastic", "fluid"])
def test_a_run_films_what_a_replay_does(
    run: str, request: pytest.FixtureRequest, tmp_path: Path
) -> None:
    folder = request.getfixturevalue(run)
    report = undula_json("view", folder, "--out", tmp_path / "again.html")
    assert (report["matches_run"], report["warnings"]) == (True, [])
    film = page_data(folder / "view.html")["film"]
    assert [world["world"] for world in film["worlds"]] == report["worlds"]
    assert film == page_data(tmp_path / "again.html")["film"]


def test_a_run_ends_by_naming_its_page(tmp_path: Path) -> None:
    (tmp_path / "scene.toml").write_text(PEBBLE)
    report = undula("run", tmp_path / "scene.toml", "--out", tmp_path / "out").stdout
    assert report.splitlines()[-1].split(maxsplit=1) == ["View", str(tmp_path / "out/view.html")]


def test_the_page_carries_the_licence_of_three_js(elastic: Path) -> None:
    text = (elastic / "view.html").read_text(encoding="utf-8")
    assert "three.js authors" in text
    assert "Permission is hereby granted" in text


def test_chosen_worlds_can_have_more_frames_than_the_run(elastic: Path, tmp_path: Path) -> None:
    worlds = ["--world", 5, "--world", 1, "--world", 5]
    report = undula_json("view", elastic, *worlds, "--every", 0.002, "--out", tmp_path / "a.html")
    assert (report["worlds"], report["frames"], report["matches_run"]) == ([5, 1], 101, True)


@pytest.mark.skipif("UNDULA_EMULATED_PLUGIN" not in os.environ, reason="CUDA is not built")
@pytest.mark.parametrize("scene", [ELASTIC, FLUID], ids=["elastic", "fluid"])
def test_a_cuda_run_is_replayed_there_or_else_on_the_cpu(
    scene: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("UNDULA_CUDA_PLUGIN", os.environ["UNDULA_EMULATED_PLUGIN"])
    short = ["--worlds", 2, "--set", "simulation.duration=0.01", "--precision", "double"]
    folder = run_scene(tmp_path, scene, "--backend", "cuda", *short)
    filmed = page_data(folder / "view.html")["film"]["worlds"][1]
    report = undula_json("view", folder, "--world", 1)
    assert (report["backend"], report["matches_run"]) == ("cuda", True)
    assert page_data(folder / "view.html")["film"]["worlds"] == [filmed]

    monkeypatch.setenv("UNDULA_CUDA_PLUGIN", str(tmp_path / "missing.so"))
    report = undula_json("view", folder, "--world", 1)
    assert report["backend"] == "cpu"
    assert "the run used CUDA" in report["warnings"][0]


def test_a_changed_mesh_is_reported(tmp_path: Path) -> None:
    (tmp_path / "rock.obj").write_text(TETRAHEDRON.format(1))
    scene = '[simulation]\nduration = 0.01\n[[body]]\nname = "rock"\nmesh = "rock.obj"\nmodes = 0\n'
    folder = run_scene(tmp_path, scene + "position = [0, 0, 1]\n")
    (tmp_path / "rock.obj").write_text(TETRAHEDRON.format(2))
    report = undula_json("view", folder)
    assert not report["matches_run"]
    assert "the mesh or model of 'rock'" in report["warnings"][0]
    assert "the replay of world 0 differs from the run: its first_energy" in report["warnings"][1]
    assert page_data(folder / "view.html")["notes"][-2:] == report["warnings"]


def test_a_failed_world_is_exported_frozen_with_status_3(hostile: Path, tmp_path: Path) -> None:
    world = next(row["world"] for row in summary(hostile) if row["status"] != "ok")
    out = tmp_path / "failed.gltf"
    report = undula_json("export", hostile, "--world", world, "--out", out, status=3)
    assert (report["failed_worlds"], report["matches_run"]) == (1, True)
    assert np.isfinite(Gltf(out).vertices("=1+1", 2)).all()


def test_a_large_sweep_is_thinned_but_keeps_its_rare_failures(tmp_path: Path) -> None:
    speeds = ", ".join(["1"] * 999 + ["1e300"])
    scene = PEBBLE + f'[vary]\n"pebble.velocity.x" = {{ values = [{speeds}] }}\n'
    folder = run_scene(tmp_path, scene, "--worlds", 20000, "--set", "output.fields=[]", status=3)
    data = page_data(folder / "view.html")
    sample = data["summary"]
    worlds = np.frombuffer(base64.b64decode(sample["worlds"]))
    assert (sample["total"], sample["failed"], len(worlds)) == (20000, 20, 4 + 2000 + 20)
    assert worlds[np.array(sample["statuses"]) != "ok"].tolist() == list(range(999, 20000, 1000))
    assert np.histogram(worlds, 4)[0].min() > 400  # 506 are expected, give or take 20.
    assert data["film"]["times"] == [0, 0.01]


def test_a_long_run_with_a_large_mesh_has_a_bounded_page(tmp_path: Path) -> None:
    side = 260
    lines = [f"v {i / side} {j / side} -9" for i in range(side) for j in range(side)]
    corners = [i * side + j + 1 for i in range(side - 1) for j in range(side - 1)]
    lines += [f"f {c} {c + side} {c + side + 1} {c + 1}" for c in corners]
    (tmp_path / "sheet.obj").write_text("\n".join(lines) + "\n")
    scene = PEBBLE + '[[obstacle]]\nname = "sheet"\nmesh = "sheet.obj"\n'
    settings = ["simulation.duration=10", "output.every=0.002", "simulation.gravity=[0,0,0]"]
    folder = run_scene(tmp_path, scene, *(f"--set={setting}" for setting in settings))
    film = page_data(folder / "view.html")["film"]
    assert film["coarsened"]
    assert 1000 < len(film["times"]) <= 2001
    assert film["times"][-1] == 10
    form = film["forms"][film["parts"][1]["form"]]
    vertices, triangles = (base64.b64decode(form[key]) for key in ["vertices", "triangles"])
    assert len(vertices) + len(triangles) <= 2e6
    a, b, c = np.frombuffer(vertices, "<f4").reshape(-1, 3)[
        np.frombuffer(triangles, "<u4").reshape(-1, 3).T
    ]
    assert np.cross(b - a, c - a)[:, 2].sum() / 2 == pytest.approx(1, rel=0.03)  # Its area.


def test_a_page_that_cannot_be_written_does_not_fail_the_run(tmp_path: Path) -> None:
    (tmp_path / "scene.toml").write_text(PEBBLE)
    # No file may pass 200 kB, as if the disk filled up; three.js alone is larger.
    limited = ["bash", "-c", "trap '' XFSZ; ulimit -f 200; exec \"$@\"", "bash"]
    command = [*limited, os.environ["UNDULA_PROGRAM"], "run", "scene.toml", "--out=out", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    report = json.loads(done.stdout)
    assert report["complete"]
    assert sorted(report["files"]) == sorted(path.name for path in (tmp_path / "out").iterdir())
    assert "view.html is missing" in report["warnings"][0]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["view", "--world", "6"], "there is no world 6; the run has worlds 0 to 5"),
        (["view", "--world", "1.5"], "--world must be a whole number"),
        (["view", "--every", "0"], "--every must be a number above 0"),
        (["view", "--out", "{}/summary.csv"], "the name must end in .html"),
        (["export", "--out", "{}/run.json"], "the name must end in .gltf or .glb"),
        (["export", "--format", "vtk", "--out", "{}/run.json"], "cannot write"),
        (["export", "--format", "obj"], "--format must be one of gltf, vtk"),
        (["export", "--world", "0", "--world", "1"], "one --world at a time"),
    ],
)
def test_bad_arguments_change_nothing(elastic: Path, words: list[str], message: str) -> None:
    before = {path: path.stat().st_mtime_ns for path in elastic.iterdir()}
    done = undula(words[0], elastic, *(word.format(elastic) for word in words[1:]), status=2)
    assert message in done.stderr
    assert {path: path.stat().st_mtime_ns for path in elastic.iterdir()} == before


def test_a_missing_or_damaged_summary_is_named(elastic: Path, tmp_path: Path) -> None:
    assert "no run.json" in undula("view", tmp_path, status=2).stderr
    shutil.copy(elastic / "run.json", tmp_path)
    assert "not in summary.csv" in undula("view", tmp_path, "--world", 0).stderr
    (tmp_path / "summary.csv").write_text((elastic / "summary.csv").read_text() + "6,ok,1\n")
    assert "summary.csv:8: " in undula("view", tmp_path, status=2).stderr
