"""Running generated kernels on the CPU device and on the virtual PVC, in one child process."""

import ctypes
import os
import pickle
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from generated_kernel import PRELUDE, ROW_BYTES, differences, inputs_for

from pyjm._compiler.source import Source
from pyjm._simulator.machine import virtual_pvc

CPU, PVC = "opencl:cpu:0", "level_zero:gpu:0"


@dataclass
class Comparison:
    problems: list
    executed: Counter  # opcodes and messages, by name


def run_simulated(command):
    """The finished process, and the simulator's log."""
    with virtual_pvc(stats=True) as gpu:
        done = subprocess.run(
            [sys.executable, *map(str, command)],
            env=os.environ | gpu.variables,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=900,
        )
        return done, gpu.log()


def executed_in(log):
    return sum((it.instructions + it.messages for it in log.kernels.values()), Counter())


def compare(kernels, seed=0):
    results, log = _in_child(kernels, seed, (CPU, PVC))
    problems = [line for it in kernels for line in _problems(it, *results[it.name])]
    return Comparison(log.faults + problems, executed_in(log))


def faults_of(kernel):
    return _in_child([kernel], 0, (PVC,))[1].faults


def _in_child(*job):
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder, "exchange")
        exchange.write_bytes(pickle.dumps(job))
        done, log = run_simulated([__file__, exchange])
        assert done.returncode == 0, done.stderr[-6000:]
        return pickle.loads(exchange.read_bytes()), log


def _problems(kernel, on_cpu, on_pvc):
    if errors := [it for it in (on_cpu, on_pvc) if isinstance(it, str)]:
        yield f"{kernel.name}: {errors[0]}"
        return
    (expected, lines), (found, printed) = on_cpu, on_pvc
    yield from differences(kernel, expected, found)
    if printed != lines or bool(lines) != ("printf" in kernel.text()):
        yield f"{kernel.name} printed {printed}, and on the CPU {lines}"
    if not expected.any():
        yield f"{kernel.name} has only zeros for results, which shows nothing"


def _launch(kernel, built, queue, inputs):
    """Its rows of results, and the lines that it printed."""
    from pyjm._oneapi.libraries import dpctl

    results = np.zeros((len(kernel.rows), ROW_BYTES), np.uint8)
    buffers = [dpctl.memory.MemoryUSMDevice(it.nbytes, queue=queue) for it in (inputs, results)]
    for buffer, array in zip(buffers, (inputs, results), strict=True):
        buffer.copy_from_host(array.ravel())
    pointers = [it.__sycl_usm_array_interface__["data"][0] for it in buffers]
    with tempfile.TemporaryFile() as printed:
        os.dup2(printed.fileno(), 1)
        built.launch(queue, kernel.global_range, kernel.local_range, pointers)
        ctypes.CDLL(None).fflush(None)
        printed.seek(0)
        buffers[1].copy_to_host(results.ravel())
        return results, sorted(printed.read().splitlines())


def _results(kernels, seed, devices):
    """For each kernel and device, what `_launch` returns, or an error's text."""
    from pyjm._compiler.translation import translate
    from pyjm._devices.loading import kernel_of, load_kernel
    from pyjm._oneapi.libraries import dpctl, sycl

    text = "\n".join([PRELUDE, *(kernel.text() for kernel in kernels)])
    source = Source(text, ("-ffp-contract=off", "-w", "-Xclang", "-fsycl-allow-func-ptr"))
    modules, inputs = translate(source), inputs_for(seed)

    def result(kernel, queue):
        try:
            if queue.sycl_device.is_cpu:
                return _launch(kernel, load_kernel(source, kernel.name, queue), queue, inputs)
            module = sycl.DeviceModule.from_spirv(queue, modules[kernel.name], kernel.gpu_options)
            return _launch(kernel, kernel_of(module, kernel.name), queue, inputs)
        except RuntimeError as error:
            return str(error)

    queues = [dpctl.SyclQueue(device) for device in devices]
    return {kernel.name: [result(kernel, queue) for queue in queues] for kernel in kernels}


if __name__ == "__main__":
    exchange = Path(sys.argv[1])
    exchange.write_bytes(pickle.dumps(_results(*pickle.loads(exchange.read_bytes()))))
