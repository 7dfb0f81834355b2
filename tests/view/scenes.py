"""The scenes of these tests, and how to run the program."""

import csv
import json
import os
import subprocess
from pathlib import Path
from typing import Any

# A ball of its own size in each world, a clamped board, a paddle that moves, a room and a plane.
ELASTIC = """
[simulation]
dt = 0.002
duration = 0.2
worlds = 6
seed = 3

[[container]]
name = "room"
shape = "box"
size = [0.9, 0.5, 0.5]
position = [10, 0, 0.24]

[[obstacle]]
name = "floor"
shape = "plane"
position = [10, 0, 0]

[[obstacle]]
name = "paddle"
shape = "box"
size = [0.1, 0.02, 0.04]
scale = 2
position = [10.2, 0, 0.4]
velocity = [0.25, 0, 0]
angular_velocity = [0, 0, 5]

[[body]]
name = "ball"
shape = "sphere"
radius = 0.1
resolution = 4
modes = 8
young = 2e5
position = [9.8, 0, 0.15]
angular_velocity = [3, 20, 1]

[[body]]
name = "board"
shape = "box"
size = [0.3, 0.1, 0.02]
resolution = 4
modes = 4
young = 2e7
fix = "x<=-0.14"
orientation = [0.98, 0, 0, 0.2]
position = [10.2, 0, 0.2]

[vary]
"ball.scale" = { uniform = [0.7, 1.2] }
"ball.density" = { uniform = [500, 1500] }

[output]
every = 0.01
fields = ["position", "energy", "vertices", "contact_force"]
"""

MODEL = """
<mujoco>
  <worldbody>
    <body name="&lt;/script&gt;">
      <freejoint/>
      <geom type="box" size="0.06 0.025 0.04" pos="0.06 0 0"/>
      <body name="../../tail">
        <joint name="hinge" type="hinge" axis="0 0 1"/>
        <geom type="capsule" size="0.03 0.04" pos="-0.07 0 0" euler="0 90 0"/>
      </body>
    </body>
  </worldbody>
</mujoco>
"""

FLUID = """
[simulation]
dt = 0.01
duration = 0.2

[fluid]
size = [0.48, 0.32, 0.2]
position = [1, 2, 3]
cell = 0.02
viscosity = 0.1
boundary = "voxel"
coupling = "sampled"

[[articulation]]
name = "fish"
model = "fish.xml"
position = [1, 2, 3]

[[drive]]
joint = "hinge"
amplitude = 0.7
frequency = 2

[vary]
"fish.scale" = { values = [1, 1.2] }

[output]
every = 0.05
fields = ["position", "vertices", "fluid_velocity", "pressure"]
"""

HOSTILE_NAMES = ["</script><img src=x onerror=alert(1)>", "=1+1", '/a/b\\c, "d" <!--<script> é']

# Odd worlds overflow.
HOSTILE = (
    "[simulation]\nduration = 0.02\n"
    + "".join(
        f"[[body]]\nname = '{name}'\nshape = 'box'\nsize = [1, 1, 1]\nresolution = 2\nmodes = 0\n"
        f"position = [{2 * place}, 0, 0]\n"
        for place, name in enumerate(HOSTILE_NAMES)
    )
    + f"[vary]\n'{HOSTILE_NAMES[0]}.density' = {{ values = [1, 2] }}\n"
    + f"'{HOSTILE_NAMES[2]}.density' = {{ uniform = [1, 2] }}\n"
    + "'=1+1.velocity.z' = { values = [1, 1e300] }\n"
)


def undula(*arguments: object, status: int = 0) -> subprocess.CompletedProcess[str]:
    command = [os.environ["UNDULA_PROGRAM"], *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    assert done.returncode == status, done.stderr
    return done


def undula_json(*arguments: object, status: int = 0) -> dict[str, Any]:
    return dict(json.loads(undula(*arguments, "--json", status=status).stdout))


def run_scene(
    folder: Path, text: str, *options: object, out: str = "results", status: int = 0
) -> Path:
    (folder / "fish.xml").write_text(MODEL)
    (folder / "scene.toml").write_text(text, encoding="utf-8")
    undula("run", folder / "scene.toml", "--out", folder / out, *options, status=status)
    return folder / out


def summary(folder: Path) -> list[dict[str, str]]:
    with (folder / "summary.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def page_data(path: Path) -> dict[str, Any]:
    text = path.read_text(encoding="utf-8").split('type="application/json">')[1]
    return dict(json.loads(text.split("</script>")[0]))
