"""Measures a scene on the CPU backend: speed against MuJoCo, two threads against one, memory."""

import argparse
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import mujoco_peer
import scaling
from job import PeerResult, summarise
from undula_runs import Undula, measure_and_print, progress


@dataclass(frozen=True)
class Figures:
    device: str
    worlds: int
    steps: int
    body_steps_per_cpu_second: float
    max_penetration: float
    mujoco: PeerResult
    speed_ratio: float
    two_thread_ratio: float
    memory_worlds: int
    bytes_per_world: float
    format: int = 1


def measure(undula: Undula, peer_worlds: int, repeats: int, memory_worlds: int | None) -> Figures:
    first = undula.first_run()
    report, job, throws = first.report, first.job, first.throws(peer_worlds)

    # In turns, so that a change in the machine's load falls on all three.
    world = mujoco_peer.World(job)
    pairs, samples = [], []
    for turn in range(repeats):
        progress(f"Turn {turn + 1} of {repeats}: Undula on one thread and on two, then MuJoCo")
        pairs.append((undula.run(1), undula.run(2)))
        samples += [world.sample(throw) for throw in throws[turn::repeats]]
    rate = sum(one.body_steps for one, _ in pairs) / sum(one.cpu_seconds for one, _ in pairs)
    peer = summarise(world.version, job, samples)

    if memory_worlds is None:
        # Bodies that can touch each other need room for their contacts too.
        bodies = len(job.bodies)
        memory_worlds = 1_000_000 if bodies == 1 else max(2, 20_000 // bodies)
    progress(f"Undula with {memory_worlds:,} worlds")
    return Figures(
        device=report["device"],
        worlds=report["worlds"],
        steps=job.steps,
        body_steps_per_cpu_second=rate,
        max_penetration=first.max_penetration,
        mujoco=peer,
        speed_ratio=rate / peer.body_steps_per_cpu_second,
        two_thread_ratio=median(
            one.report["seconds"]["step"] / two.report["seconds"]["step"] for one, two in pairs
        ),
        memory_worlds=memory_worlds,
        # Memory for contacts becomes resident only once the bodies have touched something.
        bytes_per_world=undula.bytes_per_world(memory_worlds, max(1, job.steps // 5) * job.dt),
    )


def print_table(figures: Figures) -> None:
    print(f"{figures.device}; {figures.steps:,} steps a world, one thread each\n")
    print(f"{'':14}{'worlds':>8}{'body-steps/CPU-s':>19}{'us each':>10}{'penetration':>14}")
    peer = figures.mujoco
    for name, side in (("Undula", figures), (f"MuJoCo {peer.version}", peer)):
        rate = side.body_steps_per_cpu_second
        depth = 1000 * side.max_penetration
        print(f"{name:14}{side.worlds:8,}{rate:19,.0f}{1e6 / rate:10.3f}{depth:11.3f} mm")
    print(
        f"\nUndula / MuJoCo:   {figures.speed_ratio:.1f}"
        f" (MuJoCo's sample has a standard error of {peer.standard_error:.1%})"
        f"\nTwo threads / one: {figures.two_thread_ratio:.2f}"
        f"\nMemory per world:  {figures.bytes_per_world:,.0f} bytes,"
        f" at {figures.memory_worlds:,} worlds"
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--undula", type=Path, required=True, help="the program")
    parser.add_argument("--peer-worlds", type=int, default=64, help="worlds that MuJoCo runs")
    parser.add_argument("--repeats", type=int, default=5, help="Undula's timed runs")
    parser.add_argument("--memory-worlds", type=int, help="worlds that memory is measured on")
    parser.add_argument(
        "--scaling",
        action="store_true",
        help="instead, compare the cost per body with that in a bin ten times the area",
    )
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if (
        min(options.peer_worlds, 2 if options.memory_worlds is None else options.memory_worlds) < 2
        or options.repeats < 1
    ):
        parser.error("at least two worlds and one repeat are needed")

    undula = partial(Undula, options.undula, options.scene)
    if options.scaling:
        return measure_and_print(
            lambda scratch: scaling.measure(undula(scratch), options.repeats),
            scaling.print_table,
            options.json,
        )
    sizes = options.peer_worlds, options.repeats, options.memory_worlds
    return measure_and_print(
        lambda scratch: measure(undula(scratch), *sizes), print_table, options.json
    )


if __name__ == "__main__":
    sys.exit(main())
