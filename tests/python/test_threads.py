import gc
import signal
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import DT, state

import undula
from undula import _native


@pytest.mark.parametrize("work", ["step", "set-up"])
def test_another_thread_runs_during_a_native_call(scene, work):
    """With so long an interval, a thread gets the GIL only if it is given up."""
    batch = undula.Batch(scene, 2048, "cpu", threads=1)
    started, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: (started.wait(), ran.append(True)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        started.set()
        for _ in range(1000):
            if work == "step":
                batch.step()
            else:
                options = undula._options.batch_options("cpu", "single", 2048, 0, 1, 0)
                _native.Batch(scene._native, options, lambda: None)
            if ran:
                break
        assert ran
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_threads_take_turns_on_one_batch_and_share_nothing_between_two(scene, backend):
    shared, own, expected = (undula.Batch(scene, backend=backend) for _ in range(3))

    def work(batch, steps):
        for _ in range(steps):
            batch.step()
            batch.position.__dlpack__()
            batch.snapshot()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, [shared, shared, own], [10, 10, 20]))
    expected.step(20)
    assert_array_equal(state(shared), state(expected))
    assert_array_equal(state(own), state(expected))


def test_ctrl_c_ends_a_long_step_and_changes_no_result(scene):
    batch = undula.Batch(scene, 2, "cpu")
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            batch.step(10**12)
    finally:
        signal.signal(signal.SIGALRM, before)
    assert batch.steps_taken > 0
    np.testing.assert_allclose(batch.time, batch.steps_taken * DT, rtol=1e-6)
    whole = undula.Batch(scene, 2, "cpu")
    whole._native.step(batch.steps_taken)
    assert_array_equal(state(batch), state(whole))


def test_nothing_waits_for_the_garbage_collector_to_be_freed(scene, backend):
    gc.disable()
    try:
        batch = undula.Batch(scene, backend=backend)
        view = batch.position
        tensor = view.__dlpack__()
        batch.velocity = view
        references = [weakref.ref(one) for one in (batch, batch._queue, view)]
        del batch, view, tensor
        assert [reference() for reference in references] == [None] * 3
    finally:
        gc.enable()
