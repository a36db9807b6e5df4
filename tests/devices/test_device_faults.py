"""Threads, forks, interrupts, crashes and memory."""

import gc
import os
import pty
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import probe
import pytest
from helpers import BF16, exact_product, small_integers
from numpy.testing import assert_array_equal

import pyjm

pytestmark = pytest.mark.device

# It holds the kernel until `cells[2]` is cleared, and says when that has run for over a second.
HELD_KERNEL = """
import signal, sys, threading, time, numpy as np
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.alarm(120)  # so that a failure cannot hang the tests
cells = np.array([0, 0, 1], np.int32)
def watch():
    while not cells[0]:
        time.sleep(0.01)
    time.sleep(1.1)
    print("running")
    sys.stdin.readline()
    cells[2] = 0
threading.Thread(target=watch, daemon=True).start()
try:
    probe.run(cells)
except KeyboardInterrupt:
    print("interrupted", cells[2], probe.run())
"""


@pytest.fixture
def stuck_source(home):
    """The compiler waits for ever on a header that is a pipe. Opening it tells when it does."""
    os.mkfifo(home / "pipe")
    return probe.source(f'#include "{home / "pipe"}"\n')


def compile_until(source, home, action):
    """`action` runs on another thread, which it could not if the compile held the GIL."""
    from pyjm._compiler import client, translation

    def act():
        with (home / "pipe").open("w"):
            action(client._server.process)
            ended.wait()

    ended = threading.Event()
    threading.Thread(target=act, daemon=True).start()
    try:
        translation.translate(source)
    finally:
        ended.set()


def test_a_compiler_crash_is_an_error_and_the_next_build_works(home, stuck_source):
    from pyjm._compiler import translation
    from pyjm._devices import loading

    with pytest.raises(pyjm.CompileError, match=r"crashed \(Killed\)"):
        compile_until(stuck_source, home, lambda process: process.kill())
    with pytest.raises(pyjm.CompileError, match="the second request"):
        translation.translate(loading.Source("#error the second request"))


def test_a_log_holds_its_own_build_only_and_no_kernel_is_not_a_full_disk(home):
    from pyjm._compiler import translation
    from pyjm._devices import loading

    noisy = {"text": "#error first", "options": ("-v",)}  # -v prints to standard error
    logs = []
    for source in (loading.Source(**noisy), loading.Source(**noisy), loading.Source("int f();")):
        with pytest.raises(pyjm.CompileError) as caught:
            translation.translate(source)
        logs.append(caught.value.log)
    assert "search starts here" in logs[1]
    assert "\0" not in logs[1]
    assert logs[2] == "the source has no kernel."


def test_ctrl_c_ends_a_compile_with_progress_shown_and_nothing_left(home, stuck_source):
    (scratch := home / "tmp").mkdir()
    terminal, far_end = pty.openpty()
    code = f"""
        import signal
        from pyjm._compiler.translation import translate
        from pyjm._devices.loading import Source
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            translate({stuck_source!r})
        except KeyboardInterrupt:
            print(probe.run())
    """
    process = probe.start(code, {"TMPDIR": str(scratch), "TERM": "xterm"}, stderr=far_end)
    os.close(far_end)
    with (home / "pipe").open("w"), os.fdopen(terminal, "rb", 0) as screen:
        shown = b""
        while b"compiling kernels" not in shown:
            shown += screen.read(4096)
        process.send_signal(signal.SIGINT)
        assert probe.finish(process) == str(probe.RIGHT)
    assert list(scratch.iterdir()) == []


def test_the_compiler_ends_and_tidies_up_when_its_parent_is_killed(home, stuck_source):
    (scratch := home / "tmp").mkdir()
    code = f"from pyjm._compiler.translation import Source, translate; translate({stuck_source!r})"
    process = probe.start(code, {"TMPDIR": str(scratch)})
    with (home / "pipe").open("w"):
        assert list(scratch.iterdir())
        process.kill()
        probe.finish(process, -signal.SIGKILL)
        for _ in range(600):
            time.sleep(0.05 if list(scratch.iterdir()) else 0)
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize("is_patient", [True, False])
def test_ctrl_c_waits_for_a_kernel_and_a_second_ends_the_process(home, is_patient):
    """That the child's other thread runs at all shows that a launch releases the GIL."""
    process = probe.start(HELD_KERNEL, stdin=subprocess.PIPE)
    assert process.stdout.readline() == "running\n"
    process.send_signal(signal.SIGINT)
    assert "Ctrl-C again" in process.stdout.readline() + process.stdout.readline()
    if is_patient:
        assert probe.finish(process) == f"interrupted 0 {probe.RIGHT}"
    else:
        process.send_signal(signal.SIGINT)
        process.wait(60)
        probe.finish(process, -signal.SIGINT)


def test_the_programs_signal_handlers_survive_the_driver(home):
    code = """
        import signal
        for number in (signal.SIGUSR1, signal.SIGTERM):
            signal.signal(number, lambda number, _: print(signal.Signals(number).name))
        probe.run()
        for number in (signal.SIGUSR1, signal.SIGTERM, signal.SIGTERM):
            signal.raise_signal(number)
    """
    assert probe.python(code).split() == ["SIGUSR1", "SIGTERM", "SIGTERM"]


def test_a_write_past_the_limit_on_file_size_prints_nothing(home):
    """The driver's handler of SIGXFSZ would print a stack dump."""
    code = """
        import resource
        from pyjm._compiler import cache
        probe.run()
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))
        cache.write(cache.key_of(1), {"entry": bytes(100)})
    """
    assert probe.python(code) == ""


def test_a_finding_shows_nothing_of_what_device_memory_held_before():
    example = str(Path(__file__).parents[2] / "examples/stride_bug.py")
    code = f"""
        import runpy, numpy as np, pyjm
        from pyjm._sanitizer.log import LOG
        from pyjm._devices.memory import DeviceBuffer
        DeviceBuffer(pyjm.Target().queue, LOG.itemsize).write(np.full(LOG.itemsize, 65, np.uint8))
        runpy.run_path({example!r})
    """
    assert "] <gram>:12: " in probe.python(code)


def test_a_forked_child_is_told_to_spawn_and_the_parent_carries_on(home):
    code = """
        import os, sys, warnings, numpy as np, pyjm
        warnings.simplefilter("ignore", DeprecationWarning)
        array = pyjm.empty((8, 8), "fp16")
        probe.run()
        if os.fork() == 0:
            for call in (pyjm.Target, lambda: np.asarray(array), lambda: pyjm.matmul(array, array)):
                try:
                    call()
                except pyjm.DeviceError as error:
                    print("spawn" in str(error))
            del array
            sys.exit(0)
        print(os.wait()[1], probe.run())
    """
    assert probe.python(code).splitlines() == ["True"] * 3 + [f"0 {probe.RIGHT}"]


def test_eight_threads_share_one_queue(target):
    def multiply(seed):
        a, b = small_integers((40, 50), BF16, seed), small_integers((50, 30), BF16, seed + 8)
        for _ in range(10):
            assert_array_equal(pyjm.matmul(a, b, target=target), exact_product(a, b))

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(multiply, range(8)))
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("rows", [2**30, 2**48])
def test_too_large_an_allocation_names_the_limit(target, rows):
    with pytest.raises(MemoryError, match=str(target.device.max_mem_alloc_size)):
        pyjm.empty((rows, 2**16), "fp32", target=target)


def test_an_array_dropped_while_its_kernel_is_pending_is_still_read_rightly(target):
    import dpnp

    ones = np.ones((64, 256), np.float16)
    for value in range(1, 6):
        pending = dpnp.full((4096, 64), value, dtype="f2", sycl_queue=target.queue)
        kept = pyjm.asarray(pending, target=target)
        del pending
        gc.collect()
        dpnp.zeros((4096, 64), dtype="f2", sycl_queue=target.queue)  # would take its place
        assert_array_equal(pyjm.matmul(kept, ones, target=target), 64 * value)


def test_an_array_dropped_while_dpnp_is_reading_it_is_not_reused(target):
    import dpctl.utils
    import dpnp

    shape, was_pending = (2048, 2048), False
    for value in range(1, 4):
        view = dpnp.asarray(pyjm.asarray(np.full(shape, value, "f4"), target=target), copy=False)
        total = dpnp.ones(shape, dtype="f4", sycl_queue=target.queue)
        for _ in range(50):  # keeps the product waiting
            dpnp.sqrt(total, out=total)
        total *= view
        del view
        events = dpctl.utils.SequentialOrderManager[target.queue].submitted_events
        was_pending |= any(event.execution_status.name != "complete" for event in events)
        pyjm.asarray(np.zeros(shape, "f4"), target=target)  # would take its place
        assert_array_equal(dpnp.asnumpy(total), value)
    assert was_pending


def test_small_allocations_are_reused_unless_exported(target):
    from pyjm._devices.memory import DeviceBuffer

    pointer = DeviceBuffer(target.queue, 1000).pointer
    buffer = DeviceBuffer(target.queue, 600)
    assert buffer.pointer == pointer
    exported = buffer.export()
    del buffer
    assert DeviceBuffer(target.queue, 600).export() is not exported


@pytest.mark.slow
@pytest.mark.parametrize(
    "call", ["pyjm.matmul(pyjm.asarray(a), a)", "pyjm.joint_matrix_load(a, 'a', (8, 16))"]
)
def test_100_000_calls_leave_resident_memory_flat(call):
    """In a new process, whose heap has no slack in which growth could hide."""
    code = f"""
        import os, numpy as np, pyjm
        a = np.ones((32, 32), np.float16)
        for rounds in (2000, 100_000):
            for _ in range(rounds):
                {call}
            print(int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGESIZE"))
    """
    before, after = map(int, probe.python(code).split())
    assert after - before < 2 << 20  # 21 bytes a call would show
