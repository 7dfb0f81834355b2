"""Runs a job in Bullet with each body as a reduced deformable body, a modal one like Undula's."""

import math
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from job import BenchError, Body, Floats, Job, Sample, numbers

RIGID_MODES = 6

# Metres from a wall within which a body has met it: twice the margin of its contacts.
NEAR = 0.002

# The modes come from dense matrices.
MOST_NODES = 2500


@dataclass(frozen=True)
class Modes:
    masses: Floats
    stiffnesses: Floats
    """Squared angular frequencies."""
    shapes: Floats
    """[mode, node * axis], mass-normalised."""


def solve_modes(body: Body) -> Modes:
    """Bullet has no solver for them, and needs every node's. Linear tets with lumped masses."""
    count = len(body.points)
    if count > MOST_NODES:
        raise BenchError(f"Bullet's modes are solved for up to {MOST_NODES} nodes, not {count}")
    frames = np.concatenate([np.ones((*body.tets.shape, 1)), body.points[body.tets]], axis=2)
    volumes = np.abs(np.linalg.det(frames)) / 6
    gradients = np.linalg.inv(frames)[:, 1:]
    shear = body.young / (2 + 2 * body.poisson)
    lame = 2 * shear * body.poisson / (1 - 2 * body.poisson)
    products = np.einsum("t,tia,tjb->taibj", volumes, gradients, gradients)
    traces = np.einsum("takbk,ij->taibj", products, np.eye(3))
    blocks = lame * products + shear * (products.swapaxes(2, 4) + traces)
    rows = (3 * body.tets[:, :, None] + np.arange(3)).reshape(-1, 12)
    stiffness = np.zeros((3 * count, 3 * count))
    np.add.at(stiffness, (rows[:, :, None], rows[:, None, :]), blocks.reshape(-1, 12, 12))

    masses = np.bincount(body.tets.ravel(), np.repeat(volumes, 4)) * body.mass / volumes.sum() / 4
    scale = np.repeat(masses, 3) ** -0.5
    values, vectors = np.linalg.eigh(scale[:, None] * stiffness * scale)
    elastic = slice(RIGID_MODES, RIGID_MODES + body.modes)
    return Modes(masses, values[elastic], vectors[:, elastic].T * scale)


def stable_substeps(dt: float, body: Body, modes: Modes) -> int:
    """Bullet's modes take explicit steps h, which need w^2 h^2 + 2 c h < 4 for a damping c."""
    stiffness = float(modes.stiffnesses[-1])
    damping = body.damping_stiffness * stiffness
    return math.ceil(dt * stiffness / (math.sqrt(damping**2 + 4 * stiffness) - damping))


class World:
    def __init__(self, program: Path, job: Job) -> None:
        self.program = program
        self.job = job
        self.version = ""
        self.substeps = 1
        self.closest = math.inf
        """Two bodies' centres in any sample so far, over the distance at which they touch."""
        self.rebound = 0.0
        """The fastest rise in any sample so far, over its fastest fall."""
        self.bodies = []
        solved: dict[tuple[float, ...], Modes] = {}
        for body in job.bodies:
            # Bodies of one mesh and scale share their array of tets.
            key = (id(body.tets), body.mass, body.young, body.poisson, body.modes)
            modes = solved[key] = solved.get(key) or solve_modes(body)
            self.substeps = max(self.substeps, stable_substeps(job.dt, body, modes))
            parts = (body.points, modes.masses, modes.stiffnesses, modes.shapes)
            self.bodies.append(
                f"{len(body.points)} {len(modes.shapes)} {' '.join(map(numbers, parts))} "
                f"{body.damping_stiffness}"
            )

    def sample(self, velocities: Floats) -> Sample:
        """Times one whole run, and checks that its bodies met a wall and stayed inside."""
        job = self.job
        lines = [f"{job.dt} {job.steps} {self.substeps}"]
        lines += [numbers([job.gravity, job.box_low, job.box_high])]
        lines += [f"{job.wall_friction} {len(job.bodies)}"]
        lines += [f"{body} {numbers(v)}" for body, v in zip(self.bodies, velocities, strict=True)]
        done = subprocess.run(
            [self.program], input="\n".join(lines), capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise BenchError(f"Bullet exited with {done.returncode}:\n{done.stderr.strip()}")
        *words, seconds, self.version = done.stdout.split()
        track = np.array(words, float).reshape(job.steps, len(job.bodies), 3, 3)
        low, high, velocity = np.moveaxis(track, 2, 0)

        thrown = f"Bullet did not do the job at {velocities.tolist()} m/s"
        centres = (low + high) / 2
        if not np.all((job.box_low < centres) & (centres < job.box_high)):
            raise BenchError(f"{thrown}: a body left the box")
        depths = np.concatenate([job.box_low - low, high - job.box_high], axis=2)
        if depths.max() < -NEAR:
            raise BenchError(f"{thrown}: no body ever met a wall")
        falling = velocity @ job.gravity
        if falling.max() > 0:
            self.rebound = max(self.rebound, -falling.min() / falling.max())
        widths = (high[0] - low[0]).min(axis=1)
        for first, second in zip(*np.triu_indices(len(job.bodies), 1), strict=True):
            distance = np.linalg.norm(centres[:, first] - centres[:, second], axis=1).min()
            self.closest = min(self.closest, 2 * distance / (widths[first] + widths[second]))
        return Sample(float(seconds), max(0.0, depths.max()))
