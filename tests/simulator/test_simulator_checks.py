"""What the simulator notices as it runs. Each fault ends one launch, and the process goes on."""

import re
import signal
import sys
import time

import pytest

pytestmark = pytest.mark.device

FAULTY_KERNELS = """
#include <sycl/ext/oneapi/work_group_static.hpp>
#define ITEM pyjm::kernels::this_item()
PYJM_KERNEL(1) write_at(int *cells, long at) { cells[at] = 7; }
PYJM_KERNEL(1) read_at(int *cells, long at) { cells[0] = cells[at]; }
PYJM_KERNEL(1) local_at(int *cells, long at) {
  static sycl::ext::oneapi::experimental::work_group_static<int[16]> shared;
  static_cast<volatile int *>(&shared[0])[at] = 7;
}
PYJM_KERNEL(1) barrier_for(int *cells, long lanes) {
  if (ITEM.get_local_id(0) < lanes) sycl::group_barrier(ITEM.get_group());
}
PYJM_KERNEL(1) spin_on(volatile int *cells, long at) { while (cells[at] != 7) {} }
PYJM_KERNEL(1) unset(int *cells, long at) {
  static sycl::ext::oneapi::experimental::work_group_static<int[16]> shared;
  cells[ITEM.get_local_id(0)] = static_cast<volatile int *>(&shared[0])[ITEM.get_local_id(0) + at];
}
"""
LAUNCHER = f"""
from pyjm._devices import loading
from pyjm._devices.backends import NATIVE
from pyjm._oneapi.libraries import dpctl
settings = dict(arch="pvc", sub_group_size=16, includes=["sycl/sycl.hpp"])
text = NATIVE.source({FAULTY_KERNELS!r}, **settings)
queue = pyjm.Target().queue
memory = dpctl.memory.MemoryUSMShared(64 * 4, queue=queue)
cells = np.frombuffer(memory, np.int32)
def attempt(name, number, items=16, pointer=cells.ctypes.data):
    try:
        loaded = loading.load_kernel(text, name, queue)
        loaded.launch(queue, [items], [items], [pointer, np.int64(number).tobytes()])
        print("ran")
    except RuntimeError as error:
        print(repr(str(error)))
"""


def test_an_access_outside_every_allocation_is_named_and_not_made(simulate):
    code = """
for at in (63, 64, -1):
    attempt("write_at", at)
attempt("read_at", 2**40)
host = np.zeros(4, np.int32)
attempt("write_at", 0, pointer=host.ctypes.data)
freed = dpctl.memory.MemoryUSMDevice(64, queue=queue).__sycl_usm_array_interface__["data"][0]
attempt("write_at", 0, pointer=freed)
print(hex(cells.ctypes.data + 256), cells[63], host[0])
"""
    out, err = simulate.python(LAUNCHER + code, status=1)
    inside, after, before, far, on_host, freed, last = out.splitlines()
    address, *values = last.split()
    assert (inside, values) == ("ran", ["7", "0"])
    assert f"kernel __sycl_kernel_write_at: a write of 4 bytes at {address} lies outside" in after
    assert re.search(r"offset 256 of one that has 256 bytes.*at offset \d+: .*send\.ugm", after)
    assert "offset -4 of one" in before
    assert "a read of 4 bytes" in far
    assert all("outside every allocation" in line for line in (far, on_host, freed))
    assert "5 faults on the simulated GPU" in err


def test_local_memory_has_bounds_too(simulate):
    out, _ = simulate.python(
        LAUNCHER + 'attempt("local_at", 15); attempt("local_at", 16)', status=1
    )
    assert out.splitlines()[0] == "ran"
    assert "a write of 4 bytes at 0x40 lies outside the 64 bytes of local memory" in out


def test_a_barrier_that_some_sub_groups_skip(simulate):
    code = 'attempt("barrier_for", 64, items=64); attempt("barrier_for", 16, items=64)'
    whole, part = simulate.python(LAUNCHER + code, status=1)[0].splitlines()
    assert whole == "ran"
    assert re.search(r"barrier_for: a barrier cannot complete: 1 of 4 sub-groups.*sync\.bar", part)


def test_memory_starts_as_noise(simulate):
    code = """
large = np.frombuffer(dpctl.memory.MemoryUSMShared(1 << 30, queue=queue), np.int32)
print(len(set(cells)), len(set(large[-64:])))
cells[:] = 0
attempt("unset", 0)
print(len(set(cells[:16])))
"""
    assert simulate.python(LAUNCHER + code)[0].split() == ["64", "64", "ran", "16"]


def test_ctrl_c_ends_an_endless_kernel(simulate):
    code = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.alarm(300)
loading.load_kernel(text, "spin_on", queue)
print("starting")
try:
    attempt("spin_on", 0)
    signal.pause()
except KeyboardInterrupt:
    attempt("write_at", 0)
    raise SystemExit(130)
"""
    with simulate.start(*simulate.script(LAUNCHER + code)) as process:
        assert process.stdout.readline() == "starting\n"
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, out.splitlines()[-1]) == (130, "ran")
    assert re.search(r"spin_on: it was interrupted\n  at offset \d+: ", err)


# The disassembler's text gets another instruction in the place of the one that loads the 7.
EDIT_LISTING = '[ "$1" != disasm ] || sed -E -i -f "{folder}/edit.sed" dump/.text.*'
EDITED = r"""
import os, pathlib
from pyjm._oneapi.libraries import sycl
pathlib.Path("edit.sed").write_text("")
binary = loading.load_module(text, "write_at", queue).machine_code()
def run_with(instruction):
    seven = r"^.*mov \(\S+\) +(r[0-9]+)\.0<1>:u?d +(7|0x7):.*$"
    pathlib.Path("edit.sed").write_text(f"s/{seven}/{instruction}/")
    module = sycl.DeviceModule.from_machine_code(queue, binary + os.urandom(8))  # not yet cached
    loading.load_kernel = lambda *_: module.kernel("__sycl_kernel_write_at")
    attempt("write_at", 0)
"""


def test_what_the_simulator_lacks_is_named_and_registers_start_as_noise(simulate):
    code = r"""
run_with(r"(W) srnd (16|M0) \1.0<1>:hf r1.0<1;1,0>:f r2.0<1;1,0>:f")
run_with(r"(W) mov (1|M0) \1.0<1>:ud tm0.0<0;1,0>:ud")
run_with(r"(W) send.ugm (1|M0) \1 r1 null:0 0x0 0x0210859D")
run_with(r"(W) mov (1|M0) \1.0<1>:ud r100.0<0;1,0>:ud")
print(cells[0])
"""
    variables = simulate.after_each_ocloc(EDIT_LISTING.format(folder=simulate.folder))
    out, _ = simulate.python(LAUNCHER + EDITED + code, status=1, env=variables)
    *lacking, ran, value = out.splitlines()
    names = ["the instruction srnd", "the register tm", "memory operation 29"]
    for name, line in zip(names, lacking, strict=True):
        assert f"the simulator lacks {name}" in line
    assert ran == "ran"
    assert abs(int(value)) > 1000


def test_a_selection_converts_as_a_move_does_and_an_immediate_may_hold_four_reals(simulate):
    code = r"""
reals = r"(W) mov (4|M0) r100.0<1>:f 0x7FC83800:vf\n"  # 0, 1.5, -3 and 31
for at in range(4):
    run_with(reals + rf"(W) mov (1|M0) \1.0<1>:f r100.{at}<0;1,0>:f")
    print(cells.view(np.float32)[0])
for test in ("ge", "lt"):
    choice = rf"(W) sel (1|M0) ({test})f0.0 \1.0<1>:d r100.1<0;1,0>:f r100.2<0;1,0>:f"
    run_with(reals + choice)
    print(cells[0])
"""
    variables = simulate.after_each_ocloc(EDIT_LISTING.format(folder=simulate.folder))
    out, _ = simulate.python(LAUNCHER + EDITED + code, env=variables)
    assert out.split()[1::2] == ["0.0", "1.5", "-3.0", "31.0", "1", "-3"]


def test_a_widened_read_of_a_private_array_is_no_fault(simulate):
    """ocloc 26.27 reads this program's last three words of scratch memory with a load of four."""
    command = [sys.executable, "-m", "pyjm", "conform", "--backend", "native", "-n", "1"]
    out, _ = simulate(*command, "--case", "generated.4000002517.18000006-8000006")
    assert "1 pass" in out


LOADS = """
import warnings
from ml_dtypes import bfloat16
from pyjm._simulator.driver_reports import take_broken_rules
warnings.simplefilter("ignore")
for stride in (32, 36, 16):
    values = np.arange(8 * stride).reshape(8, stride).astype(bfloat16)
    tile = pyjm.joint_matrix_load(values, "a", (8, 16))
    print((np.asarray(tile) == values[:, :16]).all(), take_broken_rules())
"""


def test_a_forbidden_2d_message_is_reported_and_corrupts_nothing(simulate):
    out, err = simulate.python(LOADS)
    assert out.splitlines() == [
        "True ()",
        "True ('the pitch is no multiple of 16 bytes',)",
        "True ('the width is under 64 bytes',)",
    ]
    assert re.search(r"multiple of 16 bytes, in 1 launch\n.*pitch 72, at offset \d+: send", err)
