"""Runs every peer beside Undula, one thread each, and prints one table of ratios."""

import argparse
import json
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import bullet_peer
import compare_cavity
import compare_modes
import mujoco_peer
import own_inputs
from job import BenchError, Floats, Sample, summarise
from undula_runs import Undula, progress

PARTS = ("mujoco", "bullet", "embree", "calculix", "icofoam", "scaling")

CAVITY = Path(__file__).parent.parent / "examples/cavity.toml"

# Bodies that a peer runs, in whole worlds. Bullet's take ten times as long.
MUJOCO_BODIES = 256
MUJOCO_MOST_WORLDS = 64
BULLET_BODIES = 10


@dataclass(frozen=True)
class Row:
    job: str
    against: str
    unit: str
    undula: float
    other: float
    note: str = ""

    @property
    def ratio(self) -> float:
        """How many times as much the other costs."""
        return self.other / self.undula


@dataclass(frozen=True)
class Setting:
    program: Path
    scratch: Path
    parts: list[str]
    repeats: int
    quick: bool


def output_of(*command: str | Path) -> dict[str, Any]:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise BenchError(f"{command[0]} exited with {done.returncode}:\n{done.stderr.strip()}")
    report: dict[str, Any] = json.loads(done.stdout)
    return report


def thrown_bodies(setting: Setting, scene: Path) -> Iterator[Row]:
    undula = Undula(setting.program, scene, setting.scratch)
    first = undula.first_run()
    job, bodies = first.job, len(first.job.bodies)
    peers: dict[str, mujoco_peer.World | bullet_peer.World] = {}
    throws: dict[str, list[Floats]] = {}
    if "mujoco" in setting.parts:
        peers["MuJoCo"] = mujoco_peer.World(job)
        worlds = min(MUJOCO_MOST_WORLDS, max(1, MUJOCO_BODIES // bodies))
        throws["MuJoCo"] = first.throws(1 if setting.quick else worlds)
    if "bullet" in setting.parts:
        peers["Bullet"] = bullet_peer.World(setting.program.with_name("undula_bullet_peer"), job)
        throws["Bullet"] = first.throws(1 if setting.quick else max(1, BULLET_BODIES // bodies))

    # In turns, so that a change in the machine's load falls on all.
    runs = []
    samples: dict[str, list[Sample]] = {name: [] for name in peers}
    for turn in range(setting.repeats):
        progress(f"Turn {turn + 1} of {setting.repeats}: Undula, then {' and '.join(peers)}")
        runs.append(undula.run(1))
        for name, world in peers.items():
            samples[name] += map(world.sample, throws[name][turn :: setting.repeats])
    ours = sum(run.cpu_seconds for run in runs) / sum(run.body_steps for run in runs)

    for name, world in peers.items():
        result = summarise(world.version, job, samples[name])
        note = f"Deepest overlap: {1e3 * result.max_penetration:.2g} mm, "
        note += f"against Undula's {1e3 * first.max_penetration:.2g} mm."
        if isinstance(world, bullet_peer.World):
            note += f" It takes {world.substeps} explicit substep(s) a step, and rebounds at up to"
            note += f" {world.rebound:.0%} of the speed of its fall."
            if world.closest < 1:
                note += (
                    " Its overlap is with the walls alone. Its bodies pass through each other: two "
                    f"centres came within {world.closest:.0%} of a body's width."
                )
        theirs = 1 / result.body_steps_per_cpu_second
        against = f"{name} {result.version}"
        yield Row(scene.stem, against, "us/body-step", 1e6 * ours, 1e6 * theirs, note)


def embree(setting: Setting) -> Iterator[Row]:
    program = setting.program.with_name("undula_compare_collision")
    report = output_of(program, "--json", *(["--quick"] if setting.quick else []))
    for each in report["results"]:
        job = f"{each['job']}, {each['triangles']:,} triangles"
        yield Row(job, f"Embree {report['embree']}", "ms", each["undula_ms"], each["embree_ms"])


def calculix(setting: Setting, mesh: Path | None) -> Iterator[Row]:
    mesh = mesh or own_inputs.write_ball(setting.scratch / "solid.msh", 6 if setting.quick else 12)
    found = compare_modes.measure(
        setting.program, mesh, 4 if setting.quick else 32, setting.scratch
    )
    yield Row(
        f"{found.modes} modes, {found.unknowns:,} unknowns",
        f"CalculiX {found.calculix_version}",
        "s",
        found.undula.cpu_seconds,
        found.calculix.cpu_seconds,
        f"The frequencies agree within {found.largest_difference:.2%}.",
    )


def icofoam(setting: Setting) -> Iterator[Row]:
    scene, agreement = CAVITY, compare_cavity.AGREEMENT
    if setting.quick:
        # With half the cells across, the two schemes differ twice as much.
        scene, agreement = setting.scratch / CAVITY.name, 2 * agreement
        scene.write_text(CAVITY.read_text().replace("size = [1, 1, 1]", "size = [0.5, 0.5, 0.5]"))
    found = compare_cavity.measure(Undula(setting.program, scene, setting.scratch), agreement)
    peer = found.fastest_peer
    for side in found.undula:
        job = f"cavity, {found.cell_count:,} cells, {side.name}"
        note = f"The flows differ by {side.difference:.2%} of the lid's speed."
        yield Row(job, f"icoFoam, {peer.name}", "s", side.cpu_seconds, peer.cpu_seconds, note)


def scaling(setting: Setting) -> Iterator[Row]:
    def costs(job: str, worlds: int) -> list[float]:
        progress(f"undula bench: {job} in {worlds:,} worlds")
        options = [f"--filter={job}", f"--size={worlds}", "--repeats=1", "--threads=1"]
        report = output_of(setting.program, "bench", "--backend=cpu", "--json", *options)
        return [1e6 / result["rate"] for result in report["results"]]

    few, many = (16, 64) if setting.quick else (4096, 262_144)
    usual, fine, large = [], [], []
    for turn in range(setting.repeats):
        usual += costs("one_ball", few)
        fine += costs("fine_ball", few)
        if turn == (setting.repeats - 1) // 2:
            large += costs("one_ball", many)
    job = f"one_ball, {few:,} worlds"
    yield Row(job, f"{many:,} worlds", "us/body-step", median(usual), median(large))
    yield Row(job, "10 times the vertices", "us/body-step", median(usual), median(fine))


def print_table(device: str, rows: list[Row], quick: bool) -> None:
    print(f"{device}; one thread each")
    if quick:
        print("These sizes only show that each part runs. Their ratios mean nothing.")
    width = max((len(row.job) for row in rows), default=0) + 2
    print(f"\n{'Job':{width}}{'Against':23}{'Undula':>8}{'Other':>9}  {'':13}{'Ratio':>7}")
    notes: list[str] = []
    for row in rows:
        notes += [row.note] if row.note else []
        print(
            f"{row.job:{width}}{row.against:23}{row.undula:8.4g}{row.other:9.4g}  {row.unit:13}"
            f"{row.ratio:7.{2 if row.ratio < 10 else 1}f}{f'  [{len(notes)}]' if row.note else ''}"
        )
    print("\nA ratio is the other's cost over Undula's.")
    for number, note in enumerate(notes, start=1):
        print(textwrap.fill(f"[{number}] {note}", 100, subsequent_indent="    "))


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench --peers", description=__doc__)
    parser.add_argument("scenes", type=Path, nargs="*", help="for MuJoCo and Bullet")
    parser.add_argument("--undula", type=Path, required=True, help="the program")
    parser.add_argument("--mesh", type=Path, help="for CalculiX: a Gmsh mesh of one part")
    parser.add_argument("--only", default=",".join(PARTS), help="some of %(default)s")
    parser.add_argument("--repeats", type=int, help="turns that the programs take (default 5)")
    parser.add_argument("--quick", action="store_true", help="small sizes, to see that all run")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_intermixed_args()
    for part in options.only.split(","):
        if part not in PARTS:
            parser.error(f"--only takes some of {','.join(PARTS)}, not '{part}'")
    if options.repeats is not None and options.repeats < 1:
        parser.error("at least one repeat is needed")
    for path in filter(None, [*options.scenes, options.mesh]):
        if not path.is_file():
            parser.error(f"{path} is not a file")
    return options


def main() -> int:
    options = read_options()
    parts = options.only.split(",")
    rows: list[Row] = []
    failures = {}
    with tempfile.TemporaryDirectory() as folder:
        repeats = options.repeats or (1 if options.quick else 5)
        setting = Setting(options.undula, Path(folder), parts, repeats, options.quick)
        work: list[tuple[str, Callable[[Setting], Iterator[Row]]]] = []
        if "mujoco" in parts or "bullet" in parts:
            scenes = options.scenes or own_inputs.write_scenes(setting.scratch, options.quick)
            work += [(scene.stem, partial(thrown_bodies, scene=scene)) for scene in scenes]
        others: dict[str, Callable[[Setting], Iterator[Row]]] = {
            "embree": embree,
            "calculix": partial(calculix, mesh=options.mesh),
            "icofoam": icofoam,
            "scaling": scaling,
        }
        work += [(name, measure) for name, measure in others.items() if name in parts]
        for name, measure in work:
            progress(f"== {name}")
            start = time.monotonic()
            try:
                for row in measure(setting):
                    rows.append(row)
                    progress(f"{row.job}, against {row.against}: {row.ratio:.2f}")
            except (BenchError, OSError) as error:
                failures[name] = str(error)
            progress(f"== {name}: {time.monotonic() - start:.0f} s")

    device = output_of(options.undula, "devices", "--json")["devices"][0]["name"]
    if options.json:
        results = [asdict(row) | {"ratio": row.ratio} for row in rows]
        report = {"format": 1, "device": device, "quick": options.quick, "results": results}
        print(json.dumps(report | {"failures": failures}, indent=2))
    else:
        print_table(device, rows, options.quick)
    for name, why in failures.items():
        print(f"error: {name}: {why}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
