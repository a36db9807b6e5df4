"""What the native back end must do for its kernels to get through the compilers."""

import re
from functools import cache

import pytest
from helpers import compile_kernel
from isa_kernels import native

from pyjm import CompileError

pytestmark = pytest.mark.device


def on_tiles(name, element, statements):
    return f"""PYJM_KERNEL(1) {name}({element} *data, size_t stride) {{
      accumulator<{element}> tiles[2];
      for (int i = 0; i < 2; ++i) {{
        auto &tile = tiles[i];
        joint_matrix_load(group, tile, global_pointer(data), i * 8, 0, stride, by_rows);
        joint_matrix_apply(group, tile, []({element} &x) {{ x += x; }});
        {statements};
      }}
      for (int i = 0; i < 2; ++i)
        joint_matrix_store(group, tiles[i], global_pointer(data), i * 8, 16, stride, by_rows);
    }}\n"""


def assigning(expression, coordinates=""):
    return f"joint_matrix_apply(group, tile, [&](auto &x {coordinates}) {{ x = {expression}; }})"


AWKWARD = {
    "plain": ("float", ""),
    "read_as_bits": ("float", assigning("sycl::bit_cast<int>(x)")),
    "written_as_bits": ("float", assigning("sycl::bit_cast<float>(int(x))")),
    "integers_as_floats": ("int", assigning("sycl::bit_cast<int>(sycl::bit_cast<float>(x) * 3)")),
    "half_as_bits": (
        "half",
        assigning("sycl::bit_cast<half>(short(sycl::bit_cast<short>(x) + 1))"),
    ),
    "coordinates": ("float", assigning("row + sycl::bit_cast<int>(x)", ", size_t row, size_t")),
    "two_tiles": (
        "float",
        "joint_matrix_apply(group, tiles[0], tile, "
        "[](float &x, float &y) { y = sycl::bit_cast<int>(x); })",
    ),
    "through_bf16": (
        "float",
        "accumulator<bfloat16> narrow; joint_matrix_copy(group, tile, narrow);"
        "joint_matrix_copy(group, narrow, tile)",
    ),
}

PREFETCHES = """
PYJM_KERNEL(1) prefetches(const half *data, size_t stride, int n) {
  joint_matrix_prefetch<8, 16>(group, data, stride, by_rows);
#pragma nounroll
  for (; n > 0; --n, data += stride) joint_matrix_prefetch<8, 32>(group, data, stride, by_rows);
}
"""


@cache
def built(name):
    kernels = "".join(on_tiles(name, *kernel) for name, kernel in AWKWARD.items())
    return compile_kernel(native(kernels + PREFETCHES), name, "pvc")


@pytest.mark.parametrize("name", AWKWARD)
def test_elements_of_an_array_of_tiles_stay_in_registers(needs_compiler, name):
    needs_compiler("pvc")
    code = built(name)
    assert (code.total.block_stores, code.spill_bytes, code.private_bytes) == (2, 0, 0)


def test_the_guards_against_bit_casts_cost_nothing(needs_compiler):
    needs_compiler("pvc")
    between = built("plain").listing.partition("load_block2d")[2].rpartition("store_block2d")[0]
    on_whole_rows = re.findall(r"^ +(\w+)\S* \(16\|", between, re.MULTILINE)
    assert {"and", "or", "bfn", "sel"}.isdisjoint(on_whole_rows)
    assert sum(name in ("add", "mul") for name in on_whole_rows) == 16


def test_prefetch_takes_an_argument_and_a_loop_variable(needs_compiler):
    needs_compiler("pvc")
    code = built("prefetches")
    assert code.total.block_prefetches == code.listing.count("load_block2d.ugm.d16") == 2


@pytest.mark.parametrize(
    ("arch", "count"), [("spr", 5), pytest.param("dg2", 3, marks=pytest.mark.slow)]
)
def test_what_an_engine_lacks_never_reaches_its_compiler(arch, count):
    body = """PYJM_KERNEL(1) k(float *data, size_t n) {
      accumulator<float, 1, 8> one; accumulator<float, 2, 8> two; accumulator<float, 4, 8> four;
      joint_matrix_load_checked(group, one, global_pointer(data), n, by_rows, n, n, 0, 0);
      joint_matrix_store_checked(group, two, global_pointer(data), n, by_rows, n, n, 0, 0);
      joint_matrix_fill_checked(group, four, 1, n, n, 0, 0);
    }
    PYJM_KERNEL(1) wide() { accumulator<float, 1, 64> tile; }
    PYJM_KERNEL(1) tf32() {
      joint_matrix<sycl::sub_group, precision::tf32, use::a, 8, 8, by_rows> tile;
    }
    """
    with pytest.raises(CompileError) as caught:
        compile_kernel(native(body, arch), "k", arch)
    errors = [line for line in caught.value.log.splitlines() if "static assertion failed" in line]
    assert sum("checked forms need PVC" in line for line in errors) == 3
    assert sum("AMX has no tile" in line for line in errors) == count - 3
