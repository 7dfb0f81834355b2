"""The command, the stubs and the manual."""

import ast
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

from nanobind.stubgen import StubGen
from support import BALL, ROOT

import undula


def command(*arguments, **options):
    options = options or {"capture_output": True, "text": True}
    return subprocess.run([sys.executable, "-m", "undula", *arguments], check=False, **options)


def test_the_command_has_the_programs_output_and_exit_statuses(tmp_path):
    assert undula.__version__ in command("--version").stdout
    (tmp_path / "scene.toml").write_text(BALL)
    done = command("run", tmp_path / "scene.toml", "--out", tmp_path / "out", "--json")
    assert (done.returncode, json.loads(done.stdout)["worlds"]) == (0, 4)
    assert undula.load_results(tmp_path / "out").position.shape[0] == 4
    assert command("run", tmp_path / "missing.toml").returncode == 2


def test_the_command_meets_a_closed_pipe_as_the_program_does():
    program = Path(undula._native.__file__).parent / "bin/undula"
    reader, writer = os.pipe()
    os.close(reader)
    expected = subprocess.run([program, "devices"], stdout=writer, check=False).returncode
    assert command("devices", stdout=writer).returncode == expected in (-signal.SIGPIPE, 1)
    os.close(writer)


def test_devices_are_those_of_the_command():
    listed = json.loads(command("devices", "--json").stdout)
    assert [device.name for device in undula.devices()] == [
        one["name"] for one in listed["devices"]
    ]
    assert bool(undula.cuda_problem()) == (len(listed["devices"]) == 1)


def test_the_stub_is_that_of_the_native_module():
    """After a change: python -m nanobind.stubgen -m undula._native -O python/undula"""
    generator = StubGen(undula._native)
    generator.put(undula._native)
    stub = (ROOT / "python/undula/_native.pyi").read_text()
    assert ast.unparse(ast.parse(stub)) == ast.unparse(ast.parse(generator.get()))


def test_every_example_of_the_manual_runs(backend, tmp_path, monkeypatch):
    """They run in order, with few worlds on the emulator. The page's assertions are the checks."""
    page = (ROOT / "docs/python-api.md").read_text()
    monkeypatch.chdir(tmp_path)
    (scene,) = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    Path("scene.toml").write_text(scene)
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(examples) == page.count("```python") > 0
    names = {}
    for example in examples:
        if backend == "cuda":
            if "from_dlpack" in example or "gymnasium" in example:
                continue  # NumPy cannot share a GPU's memory, and test_gym.py has a smaller tank.
            example = example.replace('backend = "cpu"', 'backend = "cuda"').replace("4096", "20")
        exec(example, names)
    assert names["batch"].device.backend == backend


def test_the_manual_names_all_that_is_public():
    page = (ROOT / "docs/python-api.md").read_text()
    classes = (undula.Batch, undula.Collider, undula.ModalStepper, undula.Sampler, undula.Scene)
    members = [name for kind in (*classes, undula.Mesh, undula.Modes) for name in dir(kind)]
    public = [name for name in (*undula.__all__, *members) if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"\b{name}\b", page)] == []
