"""Times one step per call from Python against the same from C++, taking turns in one run."""

import argparse
import json
import statistics
import subprocess
import sys
import time

import numpy as np

import undula

#: The most that Python may add.
TARGET = 0.05


def in_python(batch: undula.Batch, steps: int, with_view: bool) -> tuple[float, float]:
    """The seconds, and the last world's last coordinate."""
    batch.reset()
    tensor = batch.position.__dlpack__() if with_view else None
    batch.wait()
    start = time.perf_counter()
    for _ in range(steps):
        batch.step()
    batch.wait()
    seconds = time.perf_counter() - start
    del tensor
    return seconds, float(batch.read("position", out=np.empty(batch.shape("position"))).flat[-1])


def in_cpp(program: subprocess.Popen[str], steps: int, with_view: bool) -> tuple[float, float]:
    assert program.stdin is not None and program.stdout is not None
    print(steps, int(with_view), file=program.stdin, flush=True)
    if not (answer := program.stdout.readline()):
        sys.exit("the C++ program has ended")
    seconds, coordinate = map(float, answer.split())
    return seconds, coordinate


def compare(
    batch: undula.Batch, program: subprocess.Popen[str], steps: int, repeats: int, with_view: bool
) -> dict[str, float]:
    """Each repeat runs C++, Python, Python, C++, so that a drift of the machine's speed cancels."""
    cpp, python = [], []
    for _ in range(repeats):
        runs = [in_cpp(program, steps, with_view)]
        runs += [in_python(batch, steps, with_view) for _ in range(2)]
        runs += [in_cpp(program, steps, with_view)]
        if len({coordinate for _, coordinate in runs}) != 1 or batch.read("status").any():
            sys.exit("the two sides did not do the same work, or a world failed")
        cpp.append((runs[0][0] + runs[3][0]) / 2)
        python.append((runs[1][0] + runs[2][0]) / 2)
    extra = np.divide(python, cpp) - 1
    return {
        "cpp_us_per_step": 1e6 * statistics.median(cpp) / steps,
        "python_us_per_step": 1e6 * statistics.median(python) / steps,
        "extra": float(np.median(extra)),
        "least_extra": float(extra.min()),
        "most_extra": float(extra.max()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench --python", description=__doc__)
    parser.add_argument("--step-loop", required=True, help=argparse.SUPPRESS)
    parser.add_argument("scene")
    parser.add_argument("--worlds", type=int, default=4096)
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--threads", type=int, default=0)
    parser.add_argument("--backend", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()

    batch = undula.Batch(given.scene, given.worlds, given.backend, threads=given.threads)
    if batch.device.emulated:
        sys.exit("the emulator's speed means nothing")
    command = [given.step_loop, given.scene, str(given.worlds), str(given.threads), given.backend]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as cpp:
        compare(batch, cpp, 2, 1, with_view=False)  # Waits for its set-up.
        cases = {
            name: compare(batch, cpp, given.steps, given.repeats, with_view)
            for name, with_view in (("plain", False), ("live view", True))
        }
    if given.json:
        print(json.dumps({"device": batch.device.name, "worlds": given.worlds, "cases": cases}))
        return
    print(f"{given.worlds} worlds on {batch.device.name}; the target is at most {TARGET:+.0%}")
    for name, case in cases.items():
        print(
            f"{name:9}  C++ {case['cpp_us_per_step']:.1f} us a step, "
            f"Python {case['python_us_per_step']:.1f}: {case['extra']:+.1%} "
            f"(repeats from {case['least_extra']:+.1%} to {case['most_extra']:+.1%})"
        )


if __name__ == "__main__":
    main()
