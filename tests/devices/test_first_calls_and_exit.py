"""First calls from several threads, threads that outlive the program, and forks before a call."""

import signal
from concurrent.futures import ThreadPoolExecutor

import probe
import pytest

pytestmark = pytest.mark.device

# Every name is first looked up on a thread, so the imports race as well as the calls.
FIRST_CALLS = """
import signal, sys, threading, pyjm
from concurrent.futures import ThreadPoolExecutor
signal.alarm(240)  # ends a deadlock
sys.setswitchinterval(1e-5)
together = threading.Barrier(8)

def call(number):
    together.wait()
    name = ("scan", "matmul", "asarray", "joint_matrix_load")[number % 4]
    function = getattr(pyjm, name)
    import numpy as np
    ones = np.ones((32, 32), "f2")
    arguments = {"scan": [np.ones(4, "i4")], "matmul": [ones, ones], "asarray": [ones]}
    return int(np.asarray(function(*arguments.get(name, [ones, "a", (8, 16)]))).max())

print(*ThreadPoolExecutor(8).map(call, range(8)))
"""
RIGHT = "4 32 1 1 4 32 1 1"


@pytest.mark.parametrize("processes", [8, pytest.param(200, marks=pytest.mark.slow)])
def test_new_processes_whose_first_calls_come_from_eight_threads_finish(processes):
    assert probe.python(FIRST_CALLS) == RIGHT  # fills the cache
    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(probe.python, [FIRST_CALLS] * processes)) == {RIGHT}


@pytest.mark.parametrize("size", [32, 768])
def test_python_exits_cleanly_while_daemon_threads_multiply(size):
    """Small products are mostly on their way back to Python, and large ones in their kernel."""
    code = f"""
        import threading, time, numpy as np, pyjm
        ones = np.ones(({size}, {size}), "f2")
        pyjm.matmul(ones, ones)
        def work():
            while True:
                pyjm.matmul(ones, ones)
        for _ in range(2):
            threading.Thread(target=work, daemon=True).start()
        time.sleep(0.2)
    """
    assert [probe.python(code) for _ in range(3)] == [""] * 3


def test_python_exits_cleanly_while_a_daemon_thread_compiles(home):
    code = f"""
        import os, threading
        from pyjm._compiler.translation import translate
        os.mkfifo(pipe := {str(home / "pipe")!r})
        source = probe.source(f'#include "{{pipe}}"\\n')
        threading.Thread(target=translate, args=[source], daemon=True).start()
        held = os.open(pipe, os.O_WRONLY)  # returns once the compiler is reading
    """
    assert probe.python(code) == ""


def test_ctrl_c_ends_the_wait_for_a_daemon_threads_endless_kernel(home):
    code = """
        import signal, threading, time, numpy as np
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.alarm(120)
        cells = np.array([0, 0, 1], np.int32)
        threading.Thread(target=probe.run, args=[cells], daemon=True).start()
        while not cells[0]:
            time.sleep(0.01)
    """
    process = probe.start(code)
    assert "waiting for a kernel" in process.stdout.readline()
    process.send_signal(signal.SIGINT)
    probe.finish(process, -signal.SIGINT)


FORK_POOL = """
import multiprocessing, signal, numpy as np
signal.alarm(240)
def total(length):
    try:
        return int(pyjm.scan(np.ones(length, "i4"))[-1])
    except pyjm.DeviceError as error:
        return "spawn" in str(error) and "refused"
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(total, [3, 4]))
"""


def test_importing_names_does_not_stop_a_fork_pool():
    assert probe.python(f"import pyjm\nfrom pyjm import *\n{FORK_POOL}") == "[3, 4]"


def test_a_fork_is_refused_after_another_library_started_the_runtime():
    started = "import warnings, pyjm, dpctl; dpctl.SyclQueue(); warnings.simplefilter('ignore')"
    assert probe.python(started + FORK_POOL) == "['refused', 'refused']"
