"""Thousands of independent worlds of elastic bodies or swimming figures, on CPU cores or a GPU.

    batch = undula.Batch(undula.load_scene("scene.toml"), worlds=4096)
    batch.step(100)
    numpy.from_dlpack(batch.position)

Units are SI, z is up, and a quaternion is w, x, y, z.
"""

from undula import _native
from undula.arrays import Array, Buffer
from undula.batch import Batch
from undula.collider import Collider
from undula.device import Device, cuda_problem, devices
from undula.errors import Error, InputError, InputWarning, OutOfMemory
from undula.mesh import Mesh, read_mesh, read_surface
from undula.modes import Modes, compute_modes, load_modes
from undula.results import Results, load_results
from undula.run import run_scene
from undula.sampler import Link, Sampler
from undula.scene import Scene, load_scene, parse_scene
from undula.state import Contacts, Status
from undula.stepper import ModalStepper

__version__: str = _native.version()

__all__ = [
    "Array",
    "Batch",
    "Buffer",
    "Collider",
    "Contacts",
    "Device",
    "Error",
    "InputError",
    "InputWarning",
    "Link",
    "Mesh",
    "ModalStepper",
    "Modes",
    "OutOfMemory",
    "Results",
    "Sampler",
    "Scene",
    "Status",
    "compute_modes",
    "cuda_problem",
    "devices",
    "load_modes",
    "load_results",
    "load_scene",
    "parse_scene",
    "read_mesh",
    "read_surface",
    "run_scene",
]
