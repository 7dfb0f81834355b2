"""Whole runs, into a result folder."""

from collections.abc import Callable

from undula import _native
from undula._options import Backend, Precision, batch_options, poll
from undula.errors import InputError, warn
from undula.mesh import PathLike
from undula.results import Results
from undula.scene import Scene, as_scene


def run_scene(
    scene: Scene | PathLike,
    out: PathLike,
    worlds: int | None = None,
    backend: Backend = "auto",
    *,
    precision: Precision = "single",
    first_world: int = 0,
    threads: int = 0,
    device: int = 0,
    overwrite: bool = False,
    resume: bool = False,
    on_progress: Callable[[int, int], object] | None = None,
) -> Results:
    """Does what `undula run` does, and opens the results. Failed worlds give a warning.

    `on_progress` gets the steps done and their total.
    """

    def report(done: int, steps: int) -> None:
        if on_progress is not None:
            on_progress(done, steps)

    if overwrite and resume:
        raise InputError("a run can overwrite results or resume them, but not both")
    if_taken = _native.IfTaken["overwrite" if overwrite else "resume" if resume else "refuse"]
    options = batch_options(backend, precision, worlds, first_world, threads, device)
    _native.run_scene(as_scene(scene)._native, options, out, if_taken, report, poll)
    results = Results(out)
    warn(results.info["warnings"])
    return results
