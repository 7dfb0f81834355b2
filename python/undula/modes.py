"""Modal analysis."""

import numpy as np
from numpy.typing import NDArray

from undula import _native
from undula._options import Backend, choose, poll, whole
from undula.errors import InputError, warn
from undula.mesh import Mesh, PathLike, native_data, read_mesh, wrap_surface


class Modes:
    """A body's lowest vibrations, from compute_modes() or load_modes().

    They are for unit Young's modulus, density and scale, since those only rescale them.
    """

    __slots__ = ("_native",)

    def __init__(self, native: _native.Modes) -> None:
        self._native = native

    @property
    def count(self) -> int:
        return self._native.basis.count()

    @property
    def surface(self) -> Mesh:
        """In the mesh's coordinates."""
        return wrap_surface(self._native.basis.surface)

    @property
    def shapes(self) -> NDArray[np.float64]:
        """[V, 3, modes] displacements of `surface`. A mode's square integrates to 1."""
        shape = (len(self.surface.vertices), 3, self.count)
        return np.frombuffer(self._native.basis.shapes(), np.float64).reshape(shape)

    @property
    def volume(self) -> float:
        return self._native.basis.volume

    @property
    def centre_of_mass(self) -> NDArray[np.float64]:
        return np.array(self._native.basis.centre_of_mass)

    @property
    def inertia(self) -> NDArray[np.float64]:
        """[3, 3], about the centre of mass."""
        return np.reshape(self._native.basis.inertia, (3, 3))

    def frequencies(
        self, young: float | None = None, density: float | None = None, scale: float | None = None
    ) -> NDArray[np.float64]:
        """In Hz. What is left out is a modes file's own, or else 1e6 Pa, 1000 kg/m^3 and 1."""
        return np.array(self._native.basis.frequencies(*material(self, young, density, scale)))

    def save(self, path: PathLike) -> None:
        """Writes a modes file, which a scene takes in place of a mesh."""
        _native.write_modes_file(path, self._native)

    def __repr__(self) -> str:
        return f"<{self.count} Modes>"


def material(
    modes: Modes, young: float | None, density: float | None, scale: float | None
) -> tuple[float, float, float]:
    """With the defaults filled in."""
    saved = modes._native
    young = saved.young if young is None else young
    density = saved.density if density is None else density
    scale = saved.scale if scale is None else scale
    for name, value in (("young", young), ("density", density), ("scale", scale)):
        if not 0 < value < np.inf:
            raise InputError(f"{name} is {value}, but must be positive and finite")
    return young, density, scale


def compute_modes(
    mesh: Mesh | PathLike,
    count: int = 32,
    *,
    poisson: float = 0.3,
    order: int = 2,
    resolution: int = 0,
    fix: str = "",
    backend: Backend = "cpu",
    device: int = 0,
    threads: int = 0,
    cache: bool = True,
) -> Modes:
    """Solves for the modes of tets, or of the solid inside a surface, as `undula modes` does.

    `fix` is a region that cannot move, such as "x<0.001". `resolution` is the number of cells
    across the grid that a surface is embedded in; 0 chooses it.
    """
    native = _native.compute_modes(
        native_data(mesh if isinstance(mesh, Mesh) else read_mesh(mesh)),
        poisson,
        whole("count", count),
        whole("order", order),
        whole("resolution", resolution),
        fix,
        choose("backend", _native.Backend, backend),
        whole("device", device),
        whole("threads", threads),
        bool(cache),
        poll,
    )
    warn(native.basis.warnings())
    return Modes(native)


def load_modes(path: PathLike) -> Modes:
    """Reads a modes file."""
    return Modes(_native.read_modes_file(path))
