import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import BALL, DT, GRAVITY

import undula

FIELDS = {"output.fields": ["position", "velocity", "vertices"], "output.every": DT}


@pytest.fixture
def folder(scene, tmp_path):
    return undula.run_scene(scene.changed(FIELDS), tmp_path / "out", backend="cpu").folder


def rewrite(folder, change):
    info = json.loads((folder / "run.json").read_text())
    change(info)
    (folder / "run.json").write_text(json.dumps(info))


def test_a_run_gives_mapped_arrays_and_typed_columns(scene, backend, tmp_path):
    progress = []
    results = undula.run_scene(
        scene.changed(FIELDS), tmp_path, 3, backend, on_progress=lambda *now: progress.append(now)
    )
    assert progress[-1] == (10, 10)
    assert (results.worlds, results.bodies, results.info["backend"]) == (3, ["ball"], backend)
    assert isinstance(results.position, np.memmap) and not results.position.flags.writeable
    assert_allclose(results["velocity"][0, :, 0, 2], -0.5 - GRAVITY * results.time, atol=1e-5)
    assert results["triangles", "ball"].max() + 1 == results["vertices", "ball"].shape[2]
    assert results.summary["world"].tolist() == [0, 1, 2]
    assert results.summary["status"].tolist() == ["ok"] * 3
    assert_allclose(results.summary["ball.velocity.x"], results.velocity[:, 0, 0, 0], rtol=1e-6)
    with pytest.raises(KeyError, match=r"no 'energy'.*'position'"):
        results["energy"]


def test_results_are_replaced_only_when_asked(scene, folder):
    with pytest.raises(undula.InputError, match="overwrite"):
        undula.run_scene(scene, folder, 2)
    assert undula.load_results(folder).worlds == 4
    assert undula.run_scene(scene, folder, 2, overwrite=True).worlds == 2


def test_a_folder_of_the_first_release_opens(folder):
    expected = np.array(undula.load_results(folder)["vertices", "ball"])
    later_keys = ("named_files", "finished_worlds", "first_world")
    rewrite(folder, lambda info: [info.pop(key, None) for key in later_keys])
    assert_array_equal(undula.load_results(folder)["vertices", "ball"], expected)


def test_damaged_folders_are_refused_with_the_file(folder):
    (folder / "position.npy").write_bytes((folder / "position.npy").read_bytes()[:200])
    with pytest.raises(undula.InputError, match=r"position\.npy"):
        undula.load_results(folder)["position"]
    rewrite(folder, lambda info: info.update(format=99))
    with pytest.raises(undula.InputError, match="format 99"):
        undula.load_results(folder)
    (folder / "run.json").write_text("{")
    with pytest.raises(undula.InputError, match=r"run\.json.*damaged"):
        undula.load_results(folder)
    with pytest.raises(undula.InputError, match="No such file"):
        undula.load_results(folder / "missing")


def test_a_stopped_run_says_so_and_resumes_to_the_same_arrays(scene, folder, tmp_path):
    def interrupt(done, steps):
        raise KeyboardInterrupt

    scene, out = scene.changed(FIELDS), tmp_path / "stopped"
    with pytest.raises(KeyboardInterrupt):
        undula.run_scene(scene, out, backend="cpu", on_progress=interrupt)
    assert not undula.load_results(out).complete
    with pytest.raises(undula.InputError, match=r"of 4 worlds.*resume"):
        undula.load_results(out)["position"]
    resumed = undula.run_scene(scene, out, backend="cpu", resume=True)
    assert_array_equal(resumed.position, undula.load_results(folder).position)


def test_awkward_names_and_a_table_of_parameters_come_back_as_they_were(tmp_path):
    name = "=a/b,é"
    text = BALL.split("[vary]")[0].replace('"ball"', f'"{name}"')
    (tmp_path / "rows.csv").write_text(f'"{name}.density"\n500\n700\n', encoding="utf-8")
    scene = undula.parse_scene(text, FIELDS, params=tmp_path / "rows.csv")
    results = undula.run_scene(scene, tmp_path / "out")
    assert len(results["vertices", name]) == 2
    assert results.summary[f"{name}.density"].tolist() == [500, 700]
    assert results["params", f"{name}.density"].tolist() == [500, 700]
