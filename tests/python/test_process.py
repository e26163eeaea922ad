"""Memory, threads, signals, forks and exits."""

import gc
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import c_acc
import numpy as np
import pytest
from c_acc import Matrix, _devices
from samples import SIZES, blocky, chain, same


def run(script, status=0):
    """Runs a script in a new interpreter, which must be silent on stderr. Gives its output."""
    imports = "import os, signal, sys, threading, time\nimport numpy as np\nimport c_acc, samples\n"
    command = [sys.executable, "-X", "dev", "-c", imports + textwrap.dedent(script)]
    here = Path(__file__).parent
    done = subprocess.run(command, cwd=here, capture_output=True, text=True, timeout=100)
    assert (done.returncode, done.stderr) == (status, "")
    return done.stdout.split()


@pytest.fixture
def without_collector():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


def test_memory_is_freed_without_the_collector(without_collector):
    device = c_acc.device()
    used = device.used_bytes()
    a = Matrix(chain(64)[0], 8)
    results = [a @ a, a + a.T, a.blocks(on_device=True), c_acc.sign(a, callback=bool)]
    assert device.used_bytes() > used + 3 * a.nbytes
    del a, results
    assert device.used_bytes() == used and device.cached_bytes() > 0
    device.empty_cache()
    assert device.cached_bytes() == 0 < device.available_bytes() <= device.memory_bytes


def test_emptying_the_cache_does_not_fix_the_pools_limit():
    device = c_acc.device()
    with mock.patch.object(_devices, "call") as call:
        device.empty_cache()
    assert [made.args[0] for made in call.call_args_list] == ["c_acc_pool_release"]


def test_the_description_of_the_device():
    assert c_acc.device() in c_acc.devices() and c_acc.device().kind in ("cpu", "gpu")
    assert "2 x 3 of float64" in repr(Matrix(np.ones((2, 3)), device=c_acc.device()))


def test_threads_share_a_matrix(random):
    x = blocky(random)
    a = Matrix(x, SIZES)
    with ThreadPoolExecutor(4) as pool:
        for k, result in enumerate(pool.map(lambda k: (k * a) @ a + a.T, range(40))):
            same(result, k * x @ x + x.T)


def test_other_threads_run_during_a_product():
    # With this interval, the second thread gets the GIL only if the first gives it up.
    assert run("""
        from c_acc import _abi, _library
        a = c_acc.Matrix(np.ones((600, 600)))._stored
        c, go, seen = a.blank(), threading.Lock(), []
        product = _abi.c_bsm_product(a=a.handle, b=a.handle, c=c.handle)
        go.acquire()
        sys.setswitchinterval(1000)
        threading.Thread(target=lambda: (go.acquire(), seen.append(1))).start()
        go.release()
        for _ in range(200):
            if not seen:
                _library.call("c_bsm_multiply", product, None, a.stream)
        print(len(seen))
    """) == ["1"]


def test_the_first_user_may_be_a_thread_that_ends_and_scipy_may_be_absent():
    assert run("""
        sys.modules["scipy"] = None
        made = []
        thread = threading.Thread(target=lambda: made.append(c_acc.Matrix(np.eye(3))))
        thread.start(), thread.join()
        print((made[0] @ made[0]).trace())
        try:
            made[0].to_scipy()
        except ImportError as error:
            print("pip install scipy" in str(error))
    """) == ["3.0", "True"]


def test_ctrl_c_is_never_lost_and_leaks_nothing():
    assert run("""
        a = c_acc.Matrix(samples.chain(96)[0], 8)
        used = c_acc.device().used_bytes()
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for work in lambda: a @ a, lambda: c_acc.density(a, electrons=96):
            for delay in range(1, 60):
                try:
                    signal.setitimer(signal.ITIMER_REAL, delay * 1e-4)
                    while True:
                        work()
                except KeyboardInterrupt:
                    pass
        print(c_acc.device().used_bytes() - used, round((a @ a).trace() / a.vdot(a), 9))
    """) == ["0", "1.0"]


def test_ctrl_c_stops_an_iteration_at_once():
    assert run("""
        steps = []
        def interrupt(step):
            steps.append(step)
            os.kill(os.getpid(), signal.SIGINT)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            c_acc.sign(samples.chain(32)[0], callback=interrupt)
        except KeyboardInterrupt:
            print(len(steps))
    """) == ["1"]


def test_forks():
    assert run("""
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)  # of a fork with threads
        def in_child(work):
            if os.fork() == 0:
                try:
                    print(work())
                except c_acc.Error as error:
                    print(error.status.name, "forked" in str(error))
                sys.exit()
            assert os.wait()[1] == 0
        in_child(lambda: c_acc.Matrix(np.eye(2)).trace())
        a = c_acc.Matrix(np.eye(3))
        in_child(lambda: a @ a)
        print((a @ a).trace())
    """) == ["2.0", "LIFECYCLE", "True", "3.0"]


def test_exit_with_live_matrices_and_daemon_threads():
    script = """
        import atexit
        atexit.register(lambda: print((a @ a).shape[0]))
        a = c_acc.Matrix(samples.chain(200)[0], 8)
        cycle = [a, np.from_dlpack(a.to_device_array()), a.to_device_array().__dlpack__()]
        cycle.append(cycle)
        def forever(work, started):
            while True:
                work()
                started.set()
        for work in lambda: a @ a, lambda: c_acc.sign(a), lambda: c_acc.sign(a, callback=repr):
            started = threading.Event()
            threading.Thread(target=forever, args=(work, started), daemon=True).start()
            started.wait()
        sys.exit(3)
    """
    assert run(script, status=3) == ["200"]
