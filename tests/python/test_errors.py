import copy

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import BALL, Foreign, state

import undula
from undula import InputError


def frozen():
    array = np.zeros((4, 1, 3))
    array.flags.writeable = False
    return array


def damaged(snapshot):
    middle = len(snapshot) // 2
    return snapshot[:middle] + bytes([snapshot[middle] ^ 1]) + snapshot[middle + 1 :]


class OnOpenCl:
    def __dlpack_device__(self):
        return 4, 0


MISTAKES = [
    (lambda b: b.write("velocity", np.zeros((3, 1, 4))), r"shape \[3, 1, 4\].*\[4, 1, 3\]"),
    (lambda b: b.write("velocity", np.zeros(12)), r"shape \[12\]"),
    (lambda b: b.write("velocity", undula.Buffer((4, 3), device=b.device)), r"shape \[4, 3\]"),
    (lambda b: b.write("velocity", undula.Buffer((4, 1, 3), "int32", b.device)), "holds int32"),
    (lambda b: b.write("velocity", np.zeros((4, 1, 3), complex)), "holds complex128"),
    (lambda b: b.write("velocity", "fast"), "real numbers"),
    (lambda b: b.write("velocity", None), "velocity"),
    (lambda b: b.write("velocity", [[1, 2], [3]]), "velocity: .*shape"),
    (lambda b: b.write("velocity", OnOpenCl()), "type 4, not CUDA"),
    (lambda b: b.write("velocity", 0, mask=[True]), r"mask.*\[1\].*\[4\]"),
    (lambda b: b.write("velocity", 0, mask=[0, 1, 2, 3]), "bool or uint8"),
    (lambda b: b.write("enabled", 256), "beyond the range of uint8"),
    (lambda b: b.write("energy", 0), "energy"),
    (lambda b: b.read("positon"), "position"),
    (lambda b: b.read("position", "ball"), "not a field of one body"),
    (lambda b: b.read("position", out=np.zeros((4, 3, 1))), r"shape \[4, 3, 1\]"),
    (lambda b: b.read("position", out=np.zeros((4, 1, 3), int)), "holds int64"),
    (lambda b: b.read("position", out=np.zeros((4, 1, 3), ">f4")), "holds >f4"),
    (lambda b: b.read("position", out=np.zeros((4, 1, 6))[..., ::2]), "not contiguous"),
    (lambda b: b.read("position", out=Foreign(np.zeros((4, 1, 3), order="F"))), "not contiguous"),
    (lambda b: b.read("position", out=frozen()), "read-only"),
    (lambda b: b.read("position", out=Foreign(frozen())), "read-only"),
    (lambda b: b.read("position", out=b.velocity), "read-only"),
    (lambda b: b.read("position", out=[0.0] * 12), "list cannot be filled"),
    (lambda b: b.vertices("bal"), "ball"),
    (lambda b: b.vertices(1), "body"),
    (lambda b: b.position.__setitem__(0, 1), "only for reading"),
    (lambda b: b.position.__iadd__(1), "only for reading"),
    (lambda b: b.reset([4]), "no world 4"),
    (lambda b: b.reset([0, -1]), "no world -1"),
    (lambda b: b.reset([0.5]), "whole numbers"),
    (lambda b: b.reset([0, 1, 0, 1]), "look like a mask"),
    (lambda b: b.reset(np.ones(3, bool)), r"mask.*\[3\]"),
    (lambda b: b.step(-1), "at least 0"),
    (lambda b: b.step(2**63), "too large"),
    (lambda b: b.write_parameter("ball.young", -1), "young"),
    (lambda b: b.read_parameter("ball.yong"), "young"),
    (lambda b: b.restore(damaged(b.snapshot())), "damaged"),
    (lambda b: b.restore(b""), "snapshot"),
]


def test_each_mistake_is_explained_and_leaves_the_batch_as_it_was(scene, batch, backend):
    for mistake, words in MISTAKES:
        with pytest.raises(InputError, match=words):
            mistake(batch)
    with pytest.raises(TypeError, match="whole number"):
        batch.step(1.5)
    with pytest.raises(TypeError, match="snapshot"):
        copy.copy(batch)
    with pytest.raises(AttributeError):
        batch.positon = 0
    untouched = undula.Batch(scene, backend=backend)
    for each in (batch, untouched):
        each.step(3)
    assert_array_equal(state(batch), state(untouched))


def test_a_snapshot_of_another_scene_is_refused(scene, batch):
    other = undula.Batch(scene.changed({"ball.radius": 0.09}), backend="cpu")
    with pytest.raises(InputError, match="scene"):
        batch.restore(other.snapshot())


def test_an_array_on_a_gpu_is_refused_by_the_cpu(scene, cuda):
    velocity = undula.Batch(scene, backend=cuda).velocity
    with pytest.raises(InputError, match="on GPU 0, but the work is on the CPU"):
        undula.Batch(scene, backend="cpu").velocity = velocity


def test_too_much_is_a_memory_error_and_leaves_the_batch_usable(scene, batch, backend):
    with pytest.raises(MemoryError) as caught:
        undula.Batch(scene, 10**11, backend)
    assert isinstance(caught.value, undula.OutOfMemory)
    with pytest.raises(undula.OutOfMemory):
        undula.Buffer(2**55, device=batch.device)
    batch.step()
    assert not batch.status.any()


def test_bad_options_and_scenes_are_value_errors_that_say_where(scene, tmp_path):
    with pytest.raises(ValueError, match="auto, cpu, cuda"):
        undula.Batch(scene, backend="gpu")
    with pytest.raises(ValueError, match="worlds is 0"):
        undula.Batch(scene, worlds=0)
    with pytest.raises(ValueError, match=r"mine\.toml:\d+.*young"):
        undula.parse_scene(BALL.replace("young", "yuong"), path="mine.toml")
    with pytest.raises(undula.Error, match=r"caf.*\.toml"):
        undula.load_scene(tmp_path / "caf\udce9.toml")
