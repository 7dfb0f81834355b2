"""The part of a scene file that a peer can be given: elastic meshes thrown about in a box."""

import math
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import meshio
import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

AXES = tuple(enumerate("xyz"))


class BenchError(Exception):
    """The comparison cannot be made, or would not be fair."""


@dataclass(frozen=True)
class Body:
    name: str
    points: Floats
    """The mesh's nodes at the start, in the world frame."""
    tets: NDArray[np.int64]
    mass: float
    young: float
    poisson: float
    damping_stiffness: float
    modes: int
    velocity: Floats


@dataclass(frozen=True)
class Job:
    dt: float
    steps: int
    gravity: Floats
    box_low: Floats
    box_high: Floats
    bodies: list[Body]
    body_friction: float
    """Of a pair of bodies."""
    wall_friction: float
    """Of the pair of body and wall."""


@dataclass(frozen=True)
class Sample:
    cpu_seconds: float
    max_penetration: float


@dataclass(frozen=True)
class PeerResult:
    version: str
    worlds: int
    body_steps_per_cpu_second: float
    standard_error: float
    """Of that rate, as a fraction of it, from the spread between worlds."""
    max_penetration: float


def numbers(values: ArrayLike) -> str:
    return " ".join(map(str, np.ravel(values).tolist()))


def refuse_other_keys(where: str, table: dict[str, Any], known: str) -> None:
    """Ignoring a key would give the peer a different job."""
    others = sorted(table.keys() - known.split())
    if others:
        raise BenchError(f"{where}: the peer cannot be given {', '.join(others)}")


@cache
def read_solid(path: Path, scale: float) -> tuple[Floats, NDArray[np.int64], float]:
    """Returns nodes about the centre of mass, linear tets and the volume."""
    mesh = meshio.read(path, "gmsh")
    blocks = [block.data[:, :4] for block in mesh.cells if block.type in ("tetra", "tetra10")]
    if not blocks:
        raise BenchError(f"{path}: there are no tets")
    used, indices = np.unique(np.concatenate(blocks), return_inverse=True)
    tets = indices.reshape(-1, 4)
    points = scale * mesh.points[used]
    corners = points[tets]
    volumes = np.abs(np.linalg.det(corners[:, 1:] - corners[:, :1])) / 6
    centre = np.average(corners.mean(axis=1), axis=0, weights=volumes)
    return points - centre, tets, float(volumes.sum())


def read_body(path: Path, number: int, body: dict[str, Any]) -> Body:
    if "mesh" not in body or body.get("modes") == 0:
        raise BenchError(f"{path}: the comparison needs elastic bodies, from mesh files")
    refuse_other_keys(
        f"{path}, body",
        body,
        "name mesh scale young poisson density damping_stiffness friction modes order restitution "
        "position velocity",
    )
    points, tets, volume = read_solid(path.parent / body["mesh"], body.get("scale", 1.0))
    return Body(
        name=body.get("name", f"body{number}"),
        points=points + body.get("position", [0, 0, 0]),
        tets=tets,
        mass=volume * body.get("density", 1000.0),
        young=body.get("young", 1e6),
        poisson=body.get("poisson", 0.3),
        damping_stiffness=body.get("damping_stiffness", 1e-4),
        modes=body.get("modes", 32),
        velocity=np.array(body.get("velocity", [0, 0, 0]), float),
    )


def only_box(path: Path, scene: dict[str, Any]) -> dict[str, Any]:
    containers: list[dict[str, Any]] = scene.get("container", [])
    if len(containers) != 1 or containers[0].get("shape") != "box":
        raise BenchError(f"{path}: the comparison needs one container, a box")
    return containers[0]


def read_job(path: Path) -> Job:
    """Reads a scene that Undula has accepted. The defaults are those of the scene format."""
    scene = tomllib.loads(path.read_text())
    refuse_other_keys(str(path), scene, "version simulation container body vary output")
    simulation, box = scene.get("simulation", {}), only_box(path, scene)
    refuse_other_keys(f"{path}, container", box, "name shape size position friction")
    bodies = [read_body(path, number, body) for number, body in enumerate(scene["body"])]
    throws = (f"{body.name}.velocity{part}" for body in bodies for part in ("", ".x", ".y", ".z"))
    refuse_other_keys(f"{path}, vary", scene.get("vary", {}), " ".join(throws))
    # MuJoCo gives a pair the larger friction, not the geometric mean.
    friction, *others = {body.get("friction", 0.3) for body in scene["body"]}
    if others:
        raise BenchError(f"{path}: the comparison needs the same friction for every body")

    centre, size = np.array(box.get("position", [0, 0, 0]), float), np.array(box["size"], float)
    dt = simulation.get("dt", 0.002)
    return Job(
        dt=dt,
        steps=round(simulation.get("duration", 1.0) / dt),
        gravity=np.array(simulation.get("gravity", [0, 0, -9.81]), float),
        box_low=centre - size / 2,
        box_high=centre + size / 2,
        bodies=bodies,
        body_friction=friction,
        wall_friction=math.sqrt(friction * box.get("friction", 0.3)),
    )


def read_throw(job: Job, row: dict[str, str]) -> Floats:
    """Each body's starting velocity in a world, from its row in the summary.csv of Undula's run."""
    return np.array(
        [
            [float(row.get(f"{body.name}.velocity.{axis}", body.velocity[i])) for i, axis in AXES]
            for body in job.bodies
        ]
    )


def summarise(version: str, job: Job, samples: list[Sample]) -> PeerResult:
    seconds = np.array([sample.cpu_seconds for sample in samples])
    return PeerResult(
        version=version,
        worlds=len(samples),
        body_steps_per_cpu_second=float(job.steps * len(job.bodies) / seconds.mean()),
        standard_error=float(seconds.std() / np.sqrt(len(samples)) / seconds.mean()),
        max_penetration=max(sample.max_penetration for sample in samples),
    )
