import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import undula

FLAT = undula.Mesh([[-1, -1, 0], [1, -1, 0], [0, 1, 0]], [[0, 1, 2]])
UPRIGHT = undula.Mesh([[0, 0, -1], [0.1, 0, 1], [-0.1, 0, 1]], [[0, 1, 2]])


@pytest.fixture(scope="module")
def beam():
    """0.4 m long and 0.02 m square, clamped at one end."""
    return undula.compute_modes(
        undula.Mesh.box([0.4, 0.02, 0.02], 20), 4, fix="x<-0.199", poisson=0
    )


def test_a_cantilever_has_the_frequency_of_beam_theory(beam, tmp_path):
    expected = 1.8751**2 / (2 * np.pi * 0.4**2) * np.sqrt(1e9 * 0.02**2 / 12 / 500)
    # Shear, which the theory leaves out, and the mesh each account for under 1%.
    assert_allclose(beam.frequencies(young=1e9, density=500)[:2], expected, rtol=0.02)
    assert_allclose(beam.volume, 0.4 * 0.02**2)
    assert beam.shapes.shape == (len(beam.surface.vertices), 3, 4)
    beam.save(tmp_path / "beam.modes")
    assert_array_equal(undula.load_modes(tmp_path / "beam.modes").shapes, beam.shapes)


def test_a_mode_swings_to_twice_its_static_deflection_in_half_a_period(beam, backend):
    stepper = undula.ModalStepper(beam, 3, backend, damping_stiffness=0, precision="double")
    omega = 2 * np.pi * beam.frequencies()[0]
    stepper.step(np.pi / omega, modal_forces=[1, 0, 0, 0])
    assert_allclose(stepper.read("coordinates")[:, 0], 2 / omega**2, rtol=1e-9)
    stepper.reset([1])
    assert stepper.read("coordinates").any(axis=1).tolist() == [True, False, True]
    assert not stepper.read("status").any()
    stepper.write("young", 4e6, mask=[False, True, False])
    assert_allclose(stepper.read("frequencies")[:, 0] * 2 * np.pi / omega, [1, 2, 1], rtol=1e-9)


def test_listed_forces_act_as_dense_ones_and_vertices_follow_the_hosts_frame(beam, backend):
    dense, listed = (undula.ModalStepper(beam, 1, backend, precision="double") for _ in range(2))
    tip = dense.surface.vertices[:, 0].argmax()
    forces = np.zeros(dense.shape("vertices"))
    forces[0, tip, 2] = 0.01
    dense.step(0.1, forces)
    listed.step(0.1, listed_vertices=[[tip]], listed_forces=[[[0, 0, 0.01]]])
    assert dense.read("displacements")[0, tip, 2] > 0
    assert_allclose(listed.read("vertices"), dense.read("vertices"), atol=1e-12)
    out = undula.Buffer(forces.shape, "float64", dense.device)
    dense.world_vertices([1, 2, 3, 0, 0, 0, 1], out=out)  # Half a turn about z.
    assert_allclose(out, dense.read("vertices") * [-1, -1, 1] + [1, 2, 3], atol=1e-12)
    with pytest.raises(undula.InputError, match="go together"):
        dense.step(0.1, listed_vertices=[[0]])


def test_a_collider_finds_crossing_triangles_until_they_are_moved_apart(backend):
    collider = undula.Collider([FLAT, UPRIGHT], backend)
    assert collider.query([(1, 0), (0, 1)]).tolist() == [[0, 0, 0], [1, 0, 0]]
    assert collider.query([]).shape == (0, 3)
    pairs, found, count = (undula.Buffer(n, "int32", collider.device) for n in ((1, 2), (2, 3), 1))
    pairs.upload([[0, 1]])
    collider.query_into(pairs, found, count)
    assert (count.tolist(), found.tolist()) == ([1], [[0, 0, 0], [-1, -1, -1]])
    collider.refit([FLAT.vertices, np.add(UPRIGHT.vertices, [0, 0, 1.5])])
    collider.rebuild()
    assert len(collider.query([(0, 1)])) == 0
    with pytest.raises(undula.InputError, match=r"\[3, 6\].*\[6, 3\]"):
        collider.refit(np.zeros((3, 6)))
    with pytest.raises(undula.InputError):
        collider.query([(0, 2)])


def test_a_sampler_keeps_constants_and_the_total_force(backend):
    normals = np.random.default_rng(1).normal(size=(400, 3))
    centres = 0.1 * normals / np.linalg.norm(normals, axis=1, keepdims=True) + [1, 0, 0]
    sampler = undula.Sampler(0.02, backend)
    samples = sampler.sample([undula.Link("sphere", 0.1, position=(1, 0, 0))], centres, 0)
    assert 0 < len(samples) < 300
    assert_allclose(sampler.interpolate(np.ones(len(samples))), np.ones(400), rtol=1e-12)
    assert_array_equal(sampler.interpolate(centres[samples])[samples], centres[samples])
    assert_allclose(sampler.gather_forces(normals).sum(axis=0), normals.sum(axis=0), rtol=1e-12)
    records = sampler.records()
    assert_array_equal(np.flatnonzero(records["sample"] >= 0), samples)
    assert_allclose(records["weights"].sum(axis=1), 1, rtol=1e-12)
    assert (records["column"] < sampler.array_sizes()[0, 0]).all()
    out = undula.Buffer(len(samples), "int32", sampler.device)
    assert_array_equal(sampler.read_samples(out), samples)
    with pytest.raises(undula.InputError, match=r"at_samples.*\[400, 3\]"):
        sampler.interpolate(centres)
