"""pyjm's own kernels as machine code: products, copies, scans and the tile functions."""

from itertools import product

import pytest
from helpers import compile_kernel
from own_sources import native_matmul_sources, other_sources

from pyjm import CompileError, DeviceError
from pyjm._compiler.isa.expected import wrong_instructions
from pyjm._compiler.translation import translate
from pyjm._devices.backends import NATIVE
from pyjm._hardware.elements import ELEMENTS
from pyjm._hardware.gaps import find_gap
from pyjm._hardware.profiles import profile_named
from pyjm._tiles.kernels import copy_kernel, mad_kernel, memory_kernel
from pyjm._tiles.tile_type import TileType

pytestmark = pytest.mark.device


def slow_except(quick, names):
    assert set(quick) <= set(names)  # or a renamed kernel would drop out of `make test`
    return [pytest.param(name, marks=[pytest.mark.slow] * (name not in quick)) for name in names]


def matmul(arch, name):
    return compile_kernel(native_matmul_sources(arch)[name], "matmul", arch)


PVC = list(native_matmul_sources("pvc"))
DIRECT = [name for name in PVC if ".direct." in name]
QUICK_DIRECT = {
    "bf16.bf16.direct.packed.fused",
    "fp16.fp16.direct.row_major.plain",
    "int8.int8.direct.packed.plain",
    "bf16.bf16.direct.row_major.stored",
}
SKINNY = [name for name in PVC if ".one_row." in name or ".few_" in name]
STAGED = [name for name in PVC if ".staged." in name]


@pytest.mark.parametrize("name", slow_except(QUICK_DIRECT, DIRECT))
def test_pvc_matmul_feeds_dpas_by_2d_blocks_alone(name, needs_compiler):
    needs_compiler("pvc")
    code = matmul("pvc", name)
    loop = code.main_loop
    assert (code.registers, code.spill_bytes, code.private_bytes) == (256, 0, 0)
    assert loop.mads >= 16
    assert 0 < loop.block_loads <= loop.mads / 2
    assert loop.block_prefetches == 2
    assert loop.other_loads == loop.local_loads == loop.other_stores == loop.local_stores == 0


@pytest.mark.parametrize("name", slow_except({"bf16.bf16.few_cols.packed.fused"}, SKINNY))
def test_pvc_matmul_of_skinny_shapes_fits_the_small_register_file(name, needs_compiler):
    needs_compiler("pvc")
    code = matmul("pvc", name)
    loop = code.main_loop
    assert (code.registers, code.spill_bytes, code.private_bytes) == (128, 0, 0)
    assert min(loop.mads, loop.block_loads) >= 2
    assert loop.other_loads == loop.local_loads == loop.other_stores == loop.local_stores == 0


@pytest.mark.parametrize("name", slow_except((), STAGED))
def test_pvc_matmul_of_awkward_operands_builds(name, needs_compiler):
    needs_compiler("pvc")
    assert matmul("pvc", name).main_loop.mads >= 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arch", "name"),
    [
        ("bmg", "bf16.bf16.direct.packed.fused"),
        ("dg2", "fp16.fp16.staged.fused"),
        ("dg2", "int8.uint8.staged.plain"),
        ("gnr", "fp16.fp16.staged.plain"),
    ],
)
def test_matmul_builds_for_other_engines(arch, name, needs_compiler):
    needs_compiler(arch)
    assert matmul(arch, name).main_loop.mads >= 4


AMX_INSTRUCTIONS = {
    "bf16.bf16": "tdpbf16ps",
    "int8.int8": "tdpbssd",
    "int8.uint8": "tdpbsud",
    "uint8.int8": "tdpbusd",
    "uint8.uint8": "tdpbuud",
}
QUICK_AMX = {"bf16.bf16.staged.plain", "int8.int8.staged.plain"}


@pytest.mark.parametrize("name", slow_except(QUICK_AMX, native_matmul_sources("spr")))
def test_spr_matmul_uses_amx(name, needs_compiler):
    needs_compiler("spr")
    code = matmul("spr", name)
    assert code.mad_instructions == (AMX_INSTRUCTIONS[name.partition(".staged")[0]],)
    assert code.main_loop.mads >= 4


@pytest.mark.parametrize("name", slow_except({"scan.bf16.plus"}, other_sources()))
def test_copies_and_scans_build_for_pvc(name, needs_compiler):
    needs_compiler("pvc")
    source = other_sources()[name]
    totals = [compile_kernel(source, kernel, "pvc").total for kernel in translate(source)]
    assert totals
    assert all(total.other_stores > 0 for total in totals)


class StandInTarget:
    """Making a kernel's source needs no hardware."""

    def __init__(self, arch):
        self.arch, self._backend, self._profile = arch, NATIVE, profile_named(arch)


def tile(text):
    element, use, rows, cols, layout = text.split()
    return TileType(ELEMENTS[element], use, (int(rows), int(cols)), layout)


def require_built_or_refused(kernel):
    """A call is refused if and only if the compiler would fail on it."""
    arch = kernel.target.arch
    if find_gap(arch, kernel.operations):
        with pytest.raises(DeviceError, match=f"cannot build for {arch}"):
            kernel.run()
        with pytest.raises(CompileError):
            compile_kernel(kernel.source, kernel.name, arch)
    else:
        code = compile_kernel(kernel.source, kernel.name, arch)
        assert wrong_instructions(code, kernel.operations, arch) == []


TILES = [
    "pvc: bf16 b 16 16 row_major",
    "pvc: fp32 accumulator 7 16 col_major",
    "pvc: int8 a 8 32 row_major",
    "pvc: uint8 b 32 16 packed",
    "pvc: tf32 a 8 8 row_major",
    "pvc: tf32 b 8 16 col_major",
    "pvc: fp16 accumulator 4 16 row_major",
    "pvc: fp32 accumulator 32 64 row_major",
    "dg2: fp16 a 8 16 row_major",
    "dg2: int8 b 32 8 row_major",
    "spr: bf16 b 32 16 packed",
    "spr: int32 accumulator 16 16 col_major",
]


@pytest.mark.parametrize("described", slow_except(TILES[:2], TILES))
def test_loads_stores_and_fills_build_or_are_refused(described, needs_compiler):
    arch, _, text = described.partition(": ")
    needs_compiler(arch)
    forms = ["offset", "fallback", *["checked"] * profile_named(arch).has_block_io]
    for verb, form in product(("load", "store", "fill"), forms):
        if (verb, form) != ("fill", "fallback"):
            require_built_or_refused(memory_kernel(verb, form, tile(text), StandInTarget(arch)))


MADS = [
    "pvc bf16 bf16 8 16 16",
    "pvc fp16 fp32 32 64 32",
    "pvc int8 int32 3 16 32",
    "pvc tf32 fp32 8 16 8",
    "pvc tf32 fp32 4 16 8",
    "dg2 bf16 fp32 8 8 16",
    "spr uint8 int32 16 16 64",
]


@pytest.mark.parametrize("described", slow_except(MADS[:1], MADS))
def test_mads_build_or_are_refused(described, needs_compiler):
    arch, operand, total, *sizes = described.split()
    needs_compiler(arch)
    m, n, k = map(int, sizes)
    a = TileType.plain(ELEMENTS[operand], "a", (m, k))
    b = TileType.plain(ELEMENTS[operand], "b", (k, n))
    c = TileType.plain(ELEMENTS[total], "accumulator", (m, n))
    require_built_or_refused(mad_kernel(c, a, b, c, StandInTarget(arch)))


@pytest.mark.slow
@pytest.mark.parametrize("arch", ["pvc", "spr"])
def test_copies_build(arch, needs_compiler):
    needs_compiler(arch)
    wide, narrow = tile("fp32 accumulator 8 16 row_major"), tile("bf16 a 8 16 row_major")
    require_built_or_refused(copy_kernel(narrow, wide, StandInTarget(arch)))
    require_built_or_refused(copy_kernel(wide, narrow, StandInTarget(arch)))
