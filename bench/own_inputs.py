"""Meshes and scenes for the comparison with every peer, when its caller names none."""

import itertools
import math
from pathlib import Path

import meshio
import numpy as np

RADIUS = 0.1

ROOM = """
[[container]]
shape = "box"
size = [1, 1, 1]
position = [0, 0, 0.5]
"""


def write_ball(path: Path, half_cells: int) -> Path:
    """A cube's lattice, rounded. Each cell is cut into six tets about its outward diagonal."""
    side = 2 * half_cells + 1
    lattice = np.indices((side,) * 3).reshape(3, -1).T - half_cells
    lengths = np.linalg.norm(lattice, axis=1, keepdims=True)
    layers = np.abs(lattice).max(axis=1, keepdims=True)
    points = RADIUS / half_cells * layers * lattice / np.maximum(lengths, 1)
    inner = np.indices((half_cells,) * 3).reshape(3, -1, 1).transpose(1, 2, 0)
    blocks = []
    for signs in itertools.product((-1, 1), repeat=3):
        for steps in itertools.permutations(np.eye(3, dtype=int)):
            corners = signs * (inner + np.cumsum([[0, 0, 0], *steps], axis=0))
            blocks.append((corners + half_cells) @ [side * side, side, 1])
    tets = np.concatenate(blocks)
    inverted = np.linalg.det(points[tets[:, 1:]] - points[tets[:, :1]]) < 0
    tets[inverted] = tets[inverted][:, [1, 0, 2, 3]]
    meshio.gmsh.write(path, meshio.Mesh(points, [("tetra", tets)]), binary=False)
    return path


def body(name: str, position: list[float], velocity: list[float]) -> str:
    return (
        f'[[body]]\nname = "{name}"\nmesh = "ball.msh"\n'
        f"position = {position}\nvelocity = {velocity}\n"
    )


def write_scenes(folder: Path, quick: bool) -> list[Path]:
    """The throws of the jobs one_ball and sixteen_balls, with a ball of 343 nodes from a file."""
    write_ball(folder / "ball.msh", 3)
    one = body("ball", [0, 0, 0.6], [0, 0, 0])
    one += '[vary]\n"ball.velocity.x" = { uniform = [-2, 2] }\n'
    one += '"ball.velocity.y" = { uniform = [-2, 2] }\n'
    sixteen = "".join(
        body(
            f"ball{i}",
            [0.3 * (i % 3 - 1), 0.3 * (i // 3 % 3 - 1), 0.3 if i < 9 else 0.65],
            [math.sin(2.4 * i), math.cos(2.4 * i), 0],
        )
        for i in range(16)
    )
    sixteen += '[vary]\n"ball0.velocity.x" = { uniform = [-1, 1] }\n'
    paths = []
    for name, worlds, bodies in (("one_ball", 4096, one), ("sixteen_balls", 16, sixteen)):
        simulation = f"duration = {0.4 if quick else 2}\nworlds = {2 if quick else worlds}\n"
        paths.append(folder / f"{name}.toml")
        paths[-1].write_text(
            f"[simulation]\nseed = 1\n{simulation}{ROOM}{bodies}[output]\nfields = []\n"
        )
    return paths
