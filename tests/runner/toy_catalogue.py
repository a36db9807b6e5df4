"""A catalogue whose cases misbehave on purpose. Run it as a script in place of `pyjm conform`."""

import ctypes
import os
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from pyjm._devices.memory import DeviceBuffer
from pyjm._errors import CompileError
from pyjm._hardware.operation import TileOperation
from pyjm._oneapi.libraries import sycl
from pyjm.conformance.case import Case, KnownFault, Mismatch, Unsupported, by_our_reading
from pyjm.conformance.harness.cxx import entry_point
from pyjm.conformance.plugin import builds, execute, machine
from pyjm.conformance.reports.model import Device

MARKUP = "<script>alert(1)</script> [bold]x[/bold] \x1b[31m"
GAP = TileOperation("store", "fp32", "accumulator", 8, 16, "col_major", "checked")


def note(name, line):
    with Path(name).open("a") as file:
        file.write(f"{line}\n")


def succeed(context):
    note("ran.txt", os.getpid())


def mismatch(context):
    raise Mismatch(f"element (1, 2) is 7, expected 3 {MARKUP}", ("....", "..X."))


def doubtful_mismatch(context):
    with by_our_reading():
        mismatch(context)


def unsupported(context):
    raise Unsupported("no fp16 here")


def known_fault(context):
    raise KnownFault("result 0 is 1 instead of 5", "this driver drops the init")


def segfault(context):
    os.write(2, b"the driver's last words\n")
    ctypes.string_at(0)


def hang(context):
    ctypes.PyDLL(None).sleep(3600)  # with the GIL held, so the worker cannot save itself


def lose_the_device(context):
    note("lost.txt", os.getpid())
    raise RuntimeError("UR_RESULT_ERROR_DEVICE_LOST")


def after_the_loss(context):
    assert str(os.getpid()) not in Path("lost.txt").read_text().split()


def wait_at_the_gate(context):
    note("waiting.txt", os.getpid())
    while not Path("open").exists():
        time.sleep(0.02)


def show_inputs(context):
    variable = os.environ.get("IGC_JointMatrixLoadStoreOpt")  # noqa: SIM112
    raise Mismatch(f"{context.rng.integers(1 << 60)} {variable}")


def check_driver_cache(context):
    assert os.environ["NEO_CACHE_PERSISTENT"] == "0"


def use_kernel(context):
    context.kernel.launch(context.target.queue, [16], [16], [0])


def stores(value):
    def run(context):
        buffer, result = DeviceBuffer(context.target.queue, 4), np.zeros(1, np.int32)
        context.kernel.launch(context.target.queue, [16], [16], [buffer.pointer])
        buffer.read(result)
        assert result[0] == value

    return run


def kernel(name, value="0", includes=()):
    return entry_point(name, "int *out", f"*out = {value}", 16, includes=includes)


def cases(arch, level):
    def case(case_id, run, kernel=None, interpretation=None):
        module, name = case_id.split(".")[:2]
        return Case(case_id, "load", (f"{module}: row", name), run, kernel, interpretation)

    faults = {
        "before": succeed,
        "mismatch": mismatch,
        "segfault": segfault,
        "between": succeed,
        "killed": lambda context: os.kill(os.getpid(), signal.SIGKILL),
        "unsupported": unsupported,
        "diagnosed": known_fault,
        "hang": hang,
        "lost": lose_the_device,
        "after_loss": after_the_loss,
        "exit": lambda context: sys.exit(0),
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
        case("gpu.cache", check_driver_cache),
        case("gap.listed", use_kernel, replace(kernel("listed", "?"), operations=(GAP,))),
        case("inputs.one", show_inputs),
        case("inputs.two", show_inputs),
    ]


def empty_cells(arch):
    return {}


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
    from functools import partial

    from pyjm._cli.main import main
    from pyjm.conformance.cli import conform

    if os.environ.get("PYJM_TOY_RUN") == "two_gpus":
        mock_two_gpus()
    conform.run = partial(conform.run, catalogue="toy_catalogue")
    sys.exit(main(["conform", *sys.argv[1:]]))
elif "PYTEST_XDIST_WORKER" in os.environ and "PYJM_TOY_RUN" in os.environ:
    if os.environ["PYJM_TOY_RUN"] == "stillborn":
        raise ImportError("this worker cannot start")
    mock_the_compilers()
