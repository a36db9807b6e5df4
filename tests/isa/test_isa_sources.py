"""The kinds of source that `pyjm isa` takes: a Kernel's, DPC++'s own, and a whole program."""

import json
from pathlib import Path

import pytest

import pyjm
from pyjm._cli.main import main
from pyjm._compiler.names import readable_names

pytestmark = pytest.mark.device

# No include, DPC++'s names with pyjm's helpers, an offset overload, and three ways to get a size.
FOR_KERNEL = """\N{BYTE ORDER MARK}
namespace syclex = sycl::ext::oneapi::experimental;
using namespace syclex::matrix;

template <int Rows> void fill(float *c, std::size_t stride) {
  const auto group = sycl::ext::oneapi::this_work_item::get_sub_group();
  joint_matrix<sycl::sub_group, float, use::accumulator, Rows, 16> tile;
  joint_matrix_fill(group, tile, 1);
  joint_matrix_store(group, tile, pyjm::global_pointer(c), 8, 16, stride, layout::row_major);
}
PYJM_KERNEL(1) tiles(float *c, std::size_t stride) { fill<8>(c, stride); }
"""
WITH_OTHER_SIZES = f"""{FOR_KERNEL}
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((syclex::nd_range_kernel<1>)) void unsized(int *x) {{ *x = 1; }}
constexpr int lanes = 32;
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((syclex::nd_range_kernel<1>))
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((syclex::sub_group_size<lanes>)) void wide(int *x) {{ *x = 1; }}
"""

PROGRAM = """
#include <sycl/sycl.hpp>
#include <iostream>
using namespace sycl::ext::oneapi::experimental::matrix;

template <int Tiles> void store(sycl::nd_item<1> item, float *c) {
  using namespace sycl::access;
  const auto dest = sycl::address_space_cast<address_space::global_space, decorated::no>(c);
  joint_matrix<sycl::sub_group, float, use::accumulator, 8, 16> tile;
  joint_matrix_fill(item.get_sub_group(), tile, 1);
  for (int i = 0; i < Tiles; ++i)
    joint_matrix_store(item.get_sub_group(), tile, dest + 16 * i, 64, layout::row_major);
}

int main() try {
  sycl::queue queue;
  float *c = sycl::malloc_device<float>(8 * 64, queue);
  const sycl::nd_range<1> range(16, 16);
  queue.parallel_for(range, [=](sycl::nd_item<1> item) { store<1>(item, c); });
  queue.submit([&](sycl::handler &handler) {
    handler.parallel_for<class twice>(range, [=](sycl::nd_item<1> item) { store<2>(item, c); });
  });
} catch (const sycl::exception &error) {
  std::cerr << error.what();
}
"""


@pytest.fixture
def isa(tmp_path, capsys, needs_compiler):
    needs_compiler("pvc")

    def call(text, *flags):
        (path := tmp_path / "source.cpp").write_text(text, encoding="utf-8")
        status = main(["isa", str(path), *flags])
        return status, *capsys.readouterr()

    return call


def kernels_in(printed):
    return {kernel["readable_name"]: kernel for kernel in json.loads(printed)["kernels"]}


def instructions(listing):
    """Without comments, or the moves to nowhere that hold a hash of the module."""
    lines = [line.split("//")[0].split() for line in listing.splitlines()]
    return [words for words in lines if words and "null<1>:ud" not in words]


def test_a_kernels_source_gives_the_kernels_machine_code(isa):
    status, out, _ = isa(FOR_KERNEL, "--asm")
    assert status == 0
    assert "Built as by pyjm.Kernel" in out
    expected = pyjm.Kernel(FOR_KERNEL, "tiles").isa()
    assert expected.total.block_stores == 1
    assert instructions(out[out.index("//") :]) == instructions(expected.listing)


@pytest.mark.slow
def test_each_kernel_of_such_a_source_gets_the_size_that_a_kernel_would(isa):
    kernels = kernels_in(isa(WITH_OTHER_SIZES, "--json")[1])
    sizes = {name: kernel["sub_group_size"] for name, kernel in kernels.items()}
    assert sizes == {"tiles": 16, "unsized": 16, "wide": 32}


@pytest.mark.slow
def test_only_the_real_mistake_of_such_a_source_is_shown(isa):
    status, _, err = isa(FOR_KERNEL.replace("tile, 1", "tile, one"))
    assert (status, err.count("error:")) == (1, 1)
    assert "source.cpp:8:" in err


@pytest.mark.slow
def test_a_source_that_builds_by_itself_keeps_dpcpps_functions_and_its_macros(isa):
    faults = (Path(__file__).parents[2] / "examples/compiler_faults.cpp").read_text()
    text = f"""#define PYJM_WORKAROUNDS 0
#include <pyjm/matrix.hpp>
{faults}
static_assert(!std::is_same_v<joint_matrix<sub_group, float, use::accumulator, 8, 16>,
                              pyjm::joint_matrix<sub_group, float, use::accumulator, 8, 16>>);
namespace chosen = pyjm::detail::native;
namespace chosen = pyjm::detail::backend; // an error, unless they are the same
"""
    status, out, _ = isa(text, "--kernel", "clipping")
    assert status == 0
    assert "pyjm.Kernel" not in out


def test_a_whole_program_shows_its_lambdas_by_name(isa):
    kernels = kernels_in(isa(PROGRAM, "--json")[1])
    stores = {name: kernel["total"]["block_stores"] for name, kernel in kernels.items()}
    assert stores == {"main::lambda#1": 1, "main::lambda#1::twice": 2}

    for name in ("main::lambda#1::twice", kernels["main::lambda#1::twice"]["name"]):
        status, out, _ = isa(PROGRAM, "--kernel", name)
        assert (status, out.split("\n\n")[1].splitlines()[0]) == (0, "main::lambda#1::twice")
        assert "pyjm.Kernel" not in out


@pytest.mark.slow
def test_a_program_that_does_not_compile_shows_why(isa):
    status, _, err = isa("#include <solver.h>\nint main() {}")
    assert status == 1
    assert "give the -I and -D" in err
    assert "'solver.h' file not found" in err


@pytest.mark.parametrize(
    "names",
    [
        {"gemm": "gemm", "_Znonsense": "_Znonsense"},
        {"_Z19__sycl_kernel_stockILi3EEvPfm": "stock<3>"},
        {"_ZTSN12_GLOBAL__N_17functorE": "functor"},
        {"_ZTS5namedIN4sycl3_V16detail9half_impl4halfEE": "named<sycl::half>"},
        {"_ZTSZ6launchILi4EEvRN4sycl3_V15queueEPfEUlNS1_7nd_itemILi1EEEE_": "launch<4>::lambda#1"},
        {"_Z15__sycl_kernel_kPf": "k(float*)", "_Z15__sycl_kernel_kPi": "k(int*)"},
        {
            "_ZTSZ4mainEUlN4sycl3_V12idILi1EEEE_": "main::{lambda(sycl::id<1>)#1}",
            "_ZTSZ4mainEUlvE_": "main::{lambda()#1}",
        },
    ],
)
def test_readable_names(names):
    assert readable_names(names) == names
