"""Cases that misbehave on purpose, as a user's file. As a script, it runs `pyjm conform`."""

import ctypes
import os
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from pyjm._errors import CompileError
from pyjm._oneapi.libraries import sycl
from pyjm.conformance.plugin import builds, execute, machine
from pyjm.conformance.reports.model import Device
from pyjm.testing import (
    Case,
    KernelSource,
    KnownFault,
    Mismatch,
    Unsupported,
    by_interpretation,
    for_each,
    rule,
    tile_call,
)

MARKUP = "<script>alert(1)</script> [bold]x[/bold] \x1b[31m"
GAP = tile_call("store", "fp32", "accumulator", (8, 16), layout="col_major", form="checked")


def note(name, line):
    with Path(name).open("a") as file:
        file.write(f"{line}\n")


def succeed(device):
    note("ran.txt", os.getpid())


def mismatch(device):
    raise Mismatch(f"element (1, 2) is 7, expected 3 {MARKUP}", ("....", "..X."))


def doubtful_mismatch(device):
    with by_interpretation():
        mismatch(device)


def unsupported(device):
    raise Unsupported("no fp16 here")


def known_fault(device):
    raise KnownFault("result 0 is 1 instead of 5", "this driver drops the init")


def segfault(device):
    os.write(2, b"the driver's last words\n")
    ctypes.string_at(0)


def hang(device):
    ctypes.PyDLL(None).sleep(3600)  # with the GIL held, so the worker cannot save itself


def lose_the_device(device):
    note("lost.txt", os.getpid())
    raise RuntimeError("UR_RESULT_ERROR_DEVICE_LOST")


def after_the_loss(device):
    assert str(os.getpid()) not in Path("lost.txt").read_text().split()


def wait_at_the_gate(device):
    note("waiting.txt", os.getpid())
    while not Path("open").exists():
        time.sleep(0.02)


def show_inputs(device):
    variable = os.environ.get("IGC_JointMatrixLoadStoreOpt")  # noqa: SIM112
    raise Mismatch(f"{device.rng.integers(1 << 60)} {variable}")


def check_driver_cache(device):
    assert os.environ["NEO_CACHE_PERSISTENT"] == "0"


def use_kernel(device):
    device.run(device.case.kernel, device.empty(1, np.int32))


def stores(value):
    def run(device):
        result = device.empty(1, np.int32)
        device.run(device.case.kernel, result)
        assert result.read() == value

    return run


def kernel(name, value="0", includes=()):
    return KernelSource(name, "int *out", f"*out = {value};", includes=includes)


def cases(arch, level):
    def case(case_id, run, kernel=None, interpretation=None):
        return Case(case_id, {"run": run}, kernel=kernel, interpretation=interpretation)

    faults = {
        "before": succeed,
        "mismatch": mismatch,
        "segfault": segfault,
        "between": succeed,
        "killed": lambda device: os.kill(os.getpid(), signal.SIGKILL),
        "unsupported": unsupported,
        "diagnosed": known_fault,
        "hang": hang,
        "lost": lose_the_device,
        "after_loss": after_the_loss,
        "exit": lambda device: sys.exit(0),
        "known": mismatch,
        "mended": succeed,
    }
    mock_kernels = [f"mock_{number}" for number in range(20)]
    mock_kernels[3], mock_kernels[11], mock_kernels[17] = "mock_hangs", "mock_error", "mock_aborts"
    return [
        *(case(f"fault.{name}", run) for name, run in faults.items()),
        case("fault.ambiguous", doubtful_mismatch, interpretation="rows or elements"),
        *(
            case(f"shared.{name}.{number}", use_kernel, kernel(name, includes=("mock",)))
            for name in mock_kernels
            for number in (1, 2)
        ),
        case("real.first", stores(1), kernel("first", "1")),
        case("real.broken", stores(2), kernel("broken", "undeclared_name")),
        case("real.third", stores(3), kernel("third", "3")),
        *(case(f"gate.before.{number}", succeed) for number in range(3)),
        case("gate.wait", wait_at_the_gate),
        case("gate.after", succeed),
        *(case(f"plain.case.{number}", succeed) for number in range(7)),
        case("lazy.case", lambda device: None, kernel("unused")),
        case("gpu.cache", check_driver_cache),
        case("gap.listed", use_kernel, replace(kernel("listed", "?"), calls=[GAP])),
        case("inputs.one", show_inputs),
        case("inputs.two", show_inputs),
    ]


@rule("load")
@for_each(cases)
def test_toy(device, run):
    run(device)


class MockKernel:
    def launch(self, queue, global_range, local_range, arguments):
        *_, receipt, token = arguments
        signatures = np.frombuffer(token * global_range[0], np.uint8)
        sycl.copy(queue, receipt, signatures.ctypes.data, signatures.nbytes)


def mock_the_compilers(translate=builds.translate, load_kernel=execute.load_kernel):
    """Kernels named mock_* cost no time to build, so a short timeout is safe on a busy machine."""

    def mock_translate(source):
        if "<mock>" not in source.text:
            return translate(source)
        if "mock_hangs" in source.text:
            hang(None)
        if "mock_error" in source.text:
            raise CompileError("the kernel did not build.", "error: mock_error is wrong")
        return {line.split()[1].partition("(")[0]: b"" for line in definitions(source)}

    def definitions(source):
        return [line for line in source.text.splitlines() if line.startswith("PYJM_KERNEL")]

    def mock_load(source, name, queue, **keywords):
        if name == "mock_aborts":
            note("aborts.txt", name)
            os.abort()
        return MockKernel() if "mock" in name else load_kernel(source, name, queue, **keywords)

    builds.translate, execute.load_kernel = mock_translate, mock_load


def mock_two_gpus(choose_targets=machine.choose_targets):
    """The CPU under two of its names."""
    names = iter(["opencl:cpu:0", "opencl:cpu"])
    machine.choose_targets = lambda *arguments: 2 * choose_targets(*arguments)
    machine.describe = lambda target: Device(next(names), is_gpu=True)


if __name__ == "__main__":
    from pyjm._cli.main import main

    if os.environ.get("PYJM_TOY_RUN") == "two_gpus":
        mock_two_gpus()
    sys.exit(main(["conform", __file__, *sys.argv[1:]]))
elif "PYTEST_XDIST_WORKER" in os.environ and "PYJM_TOY_RUN" in os.environ:
    if os.environ["PYJM_TOY_RUN"] == "stillborn":
        raise ImportError("this worker cannot start")
    mock_the_compilers()
