import copy
import ctypes
import gc
import os
import pickle
import subprocess
import sys
import weakref

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import BALL, Foreign, Legacy, Unordered

import undula


@pytest.fixture
def cpu(scene):
    return undula.Batch(scene, backend="cpu")


@pytest.fixture
def gpu(scene, cuda):
    return undula.Batch(scene, backend=cuda)


@pytest.fixture
def consumer(scene, cuda):
    """Stands in for another library: it has a stream, and can copy an array on it."""
    return undula.Batch(scene, backend=cuda)


@pytest.mark.parametrize("wrap", [Foreign, Legacy])
def test_a_tensor_is_live_read_only_and_outlives_the_batch(scene, wrap):
    batch = undula.Batch(scene, backend="cpu")
    position = np.from_dlpack(wrap(batch.position))
    assert np.shares_memory(position, np.from_dlpack(batch.position))
    assert not np.from_dlpack(batch.position).flags.writeable
    start = position.copy()
    snapshot = batch.snapshot()
    batch.step(3)
    assert_array_equal(position, batch.read("position"))
    assert (position != start).any()
    batch.restore(snapshot)
    assert_array_equal(position, start)
    reference = weakref.ref(batch)
    del batch
    assert reference() is None
    undula.Batch(scene, backend="cpu").step(9)
    assert_array_equal(position, start)


def test_a_view_outlives_a_batch_that_still_has_work_queued(scene, backend):
    batch, twin = (undula.Batch(scene, backend=backend) for _ in range(2))
    view = batch.position
    batch.step(3)
    del batch
    twin.step(3)
    assert_array_equal(view.numpy(), twin.read("position"))


def test_capsules_have_the_version_asked_for_and_free_their_array(batch):
    view = batch.position
    capsules = [view.__dlpack__(max_version=version) for version in (None, (0, 8), (1, 0), (2, 0))]
    assert ["dltensor_versioned" in repr(one) for one in capsules] == [False, False, True, True]
    reference = weakref.ref(view)
    del view
    assert reference() is not None
    del capsules
    assert reference() is None


def test_copies_are_writeable_and_do_not_follow(batch):
    view = batch.position
    start = batch.read("position")
    copies = [np.from_dlpack(view, device="cpu", copy=True), view.numpy(), view[:], np.array(view)]
    copies += [copy.copy(view), copy.deepcopy(view), pickle.loads(pickle.dumps(view))]
    batch.step()
    for one in copies:
        assert one.flags.writeable
        assert_array_equal(one, start)
    assert_array_equal(view, batch.read("position"))


def test_a_view_has_the_batchs_precision(scene, backend):
    batch = undula.Batch(scene, backend=backend, precision="double")
    assert (batch.position.dtype, batch.status.dtype, batch.enabled.dtype) == ("f8", "i4", "u1")
    assert (len(batch.status), list(batch.status)) == (4, [0, 0, 0, 0])


def test_a_buffer_on_the_cpu_is_written_through_numpy():
    buffer = undula.Buffer((2, 3), "int32")
    np.from_dlpack(buffer)[1] = 7
    assert buffer.tolist() == [[0, 0, 0], [7, 7, 7]]
    assert np.from_dlpack(undula.Buffer((0, 3))).shape == (0, 3)


def test_requests_that_cannot_be_met_are_refused(cpu, gpu):
    assert (cpu.position.__dlpack_device__(), gpu.position.__dlpack_device__()) == ((1, 0), (2, 0))
    with pytest.raises(BufferError):
        cpu.position.__dlpack__(dl_device=(2, 0))
    with pytest.raises(BufferError):
        np.from_dlpack(gpu.position, device="cpu", copy=False)
    with pytest.raises(ValueError, match="no stream"):
        cpu.position.__dlpack__(stream=1)
    with pytest.raises(ValueError, match="ambiguous"):
        gpu.position.__dlpack__(stream=0)


def test_a_consumers_stream_waits_for_steps_before_and_after_it_took_the_view(gpu, consumer):
    view = gpu.position
    gpu.step(2)
    tensor = view.__dlpack__(stream=consumer.stream)
    for _ in range(2):
        consumer.velocity = Unordered(view)
        assert_array_equal(consumer.read("velocity"), gpu.read("position"))
        gpu.step(2)
    del tensor


def test_without_a_stream_the_emulator_does_show_the_race(gpu, consumer):
    """So the tests around this one can fail."""
    if not gpu.device.emulated:
        pytest.skip("a GPU need not lose the race")
    view = gpu.position
    gpu.step(2)
    consumer.velocity = Unordered(view)
    assert (consumer.read("velocity") != gpu.read("position")).any()


@pytest.mark.parametrize("lets_go", [False, True])
def test_a_step_does_not_overwrite_what_a_consumer_has_yet_to_read(gpu, consumer, lets_go):
    view = gpu.position
    start = gpu.read("position")
    tensor = view.__dlpack__(stream=consumer.stream)
    consumer.velocity = Unordered(view)
    if lets_go:
        del tensor
    gpu.step(2)
    gpu.wait()
    assert_array_equal(consumer.read("velocity"), start)


def test_two_batches_order_a_buffer_between_them(gpu, consumer):
    buffer = undula.Buffer((4, 1, 3), device=gpu.device)
    start = gpu.read("position")
    gpu.read("position", out=buffer)
    consumer.velocity = buffer
    gpu.step(2)
    gpu.read("position", out=buffer)
    gpu.wait()
    assert_array_equal(consumer.read("velocity"), start)


def test_a_producer_is_told_the_stream_and_the_default_stream_waits_for_an_output(gpu, consumer):
    consumer.set_stream(0)
    out = undula.Buffer((4, 1, 3), device=gpu.device)
    gpu.step(2)
    gpu.read("position", out=Unordered(out))
    consumer.velocity = Unordered(out)
    assert_array_equal(consumer.read("velocity"), gpu.read("position"))
    gpu.velocity = (producer := Foreign(out))
    assert producer.streams == [gpu.stream]


def test_an_input_is_kept_until_it_has_been_used_and_no_longer(gpu):
    references = []
    for value in range(300):
        buffer = undula.Buffer((4, 1, 3), device=gpu.device)
        buffer.upload(value)
        references.append(weakref.ref(buffer))
        gpu.velocity = Foreign(buffer)
        del buffer
    gc.collect()
    assert references[0]() is None and references[-1]() is not None
    assert (gpu.read("velocity") == 299).all()
    gpu.wait()
    assert references[-1]() is None


def test_a_batch_moves_to_the_hosts_stream_and_back(gpu, consumer):
    class Stream:
        cuda_stream = consumer.stream

    own, view = gpu.stream, gpu.position
    gpu.set_stream(Stream())
    gpu.step(2)
    consumer.velocity = Unordered(view)
    assert_array_equal(consumer.read("velocity"), gpu.read("position"))
    gpu.set_stream(None)
    assert gpu.stream == own
    for order in (lambda: gpu.precede(Stream()), lambda: consumer.follow(own)):
        gpu.step()
        order()
        consumer.velocity = Unordered(view)
        assert_array_equal(consumer.read("velocity"), gpu.read("position"))


def test_a_write_and_a_step_are_captured_in_the_hosts_graph_without_a_wait(gpu, consumer):
    if not gpu.device.emulated:
        pytest.skip("only the emulator lends its runtime")
    runtime = ctypes.CDLL(os.environ["UNDULA_CUDA_PLUGIN"])
    stream, graph, executable = (ctypes.c_void_p() for _ in range(3))
    assert runtime.undula_emulator_stream_create(ctypes.byref(stream)) == 0
    gpu.set_stream(stream.value)
    view = gpu.position
    tensor = view.__dlpack__(stream=stream.value)
    force = undula.Buffer((4, 1, 3), device=gpu.device)
    force.upload(30)

    assert runtime.undula_emulator_begin_capture(stream, 0) == 0
    gpu.force = Foreign(force)
    gpu.step()
    assert runtime.undula_emulator_end_capture(stream, ctypes.byref(graph)) == 0
    flags = ctypes.c_ulonglong()
    assert runtime.undula_emulator_graph_instantiate(ctypes.byref(executable), graph, flags) == 0
    for _ in range(3):
        assert runtime.undula_emulator_graph_launch(executable, stream) == 0

    consumer.force = 30
    consumer.step(3)
    assert_array_equal(view, consumer.read("position"))
    del tensor
    gpu.set_stream(None)
    assert runtime.undula_emulator_graph_exec_destroy(executable) == 0
    assert runtime.undula_emulator_graph_destroy(graph) == 0
    assert runtime.undula_emulator_stream_destroy(stream) == 0
    gpu.step()


def test_python_exits_quietly_with_tensors_and_work_outstanding(backend):
    code = f"""
import undula
batch = undula.Batch(undula.parse_scene({BALL!r}), backend={backend!r})
held = [batch.position.__dlpack__(), batch.velocity.__dlpack__(max_version=(1, 0)), batch]
held.append(held)
batch.step()
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b"")
