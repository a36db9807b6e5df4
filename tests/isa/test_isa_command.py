"""pyjm isa, from a file to its table."""

import json
from pathlib import Path

import pytest
from isa_kernels import GEMM, PREAMBLE

from pyjm._cli.main import main

pytestmark = pytest.mark.device

OTHERS = """
PYJM_KERNEL(1) by_columns(float *c, size_t stride) {
  accumulator<float> tile;
  joint_matrix_fill(group, tile, 1);
  joint_matrix_store(group, tile, global_pointer(c), stride, layout::col_major);
}
PYJM_KERNEL(1) crowded(float *c, size_t stride) {
  accumulator<float> tiles[20];
#pragma unroll
  for (int i = 0; i < 20; ++i)
    joint_matrix_load(group, tiles[i], global_pointer(c), i * 8, 0, stride, by_rows);
#pragma unroll
  for (int i = 0; i < 20; ++i)
    joint_matrix_store(group, tiles[i], global_pointer(c), i * 8, 16, stride, by_rows);
}
PYJM_KERNEL(1) gap(float *c, size_t n) {
  accumulator<float> tile;
  joint_matrix_fill(group, tile, 1);
  joint_matrix_store_checked(group, tile, global_pointer(c), n, layout::col_major, n, n, 0, 0);
}
"""

STOCK = """
#include <sycl/ext/oneapi/matrix/matrix.hpp>
#include "rows.hpp"
namespace syclex = sycl::ext::oneapi::experimental;
template <int Tiles> SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((syclex::nd_range_kernel<1>))
void stock(float *c, size_t stride) {
  using namespace syclex::matrix;
  const auto group = sycl::ext::oneapi::this_work_item::get_sub_group();
  const auto dest = sycl::address_space_cast<sycl::access::address_space::global_space,
                                             sycl::access::decorated::no>(c);
  joint_matrix<sycl::sub_group, float, use::accumulator, rows, 16> tile;
  joint_matrix_fill(group, tile, VALUE);
  for (int i = 0; i < Tiles; ++i)
    joint_matrix_store(group, tile, dest + 16 * i, stride, layout::row_major);
}
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("a folder") / "kernels.cpp"
    path.write_text(f"#include <pyjm/matrix.hpp>\n{PREAMBLE}{GEMM}{OTHERS}")
    return path


@pytest.fixture
def isa(capsys):
    def call(*arguments):
        status = main(["isa", *map(str, arguments)])
        return status, *capsys.readouterr()

    return call


def kernels_in(printed):
    return {kernel["name"]: kernel for kernel in json.loads(printed)["kernels"]}


def test_json_has_every_kernel_even_after_one_that_fails(isa, source, needs_compiler):
    needs_compiler("pvc")
    status, out, err = isa(source, "--json")
    kernels = kernels_in(out)
    assert status == 1
    assert "gap did not build" in err
    assert "checked store is not supported for ColumnMajor" in kernels["gap"]["error"]
    assert [name for name in kernels if not kernels[name]["built"]] == ["gap"]

    gemm = kernels["gemm"]
    used = {field: count for field, count in gemm["main_loop"].items() if count}
    assert used == {"mads": 2, "block_loads": 3, "block_prefetches": 1}
    assert gemm["total"]["block_stores"] >= 2
    assert (gemm["sub_group_size"], gemm["registers"], gemm["spill_bytes"]) == (16, 128, 0)
    assert "listing" not in gemm

    by_columns = kernels["by_columns"]
    assert by_columns["main_loop"] is None
    assert [field for field, count in by_columns["total"].items() if count] == ["other_stores"]


@pytest.mark.parametrize("name", ["gemm", "gap"])
def test_json_keeps_every_key_and_type_of_release_0_1(isa, source, needs_compiler, name):
    def assert_keeps(old, new):
        assert type(new) is type(old)
        if isinstance(old, dict):
            for key in old:
                assert_keeps(old[key], new[key])
        elif isinstance(old, list):
            assert_keeps(old[0], new[0])

    needs_compiler("pvc")
    released = json.loads((Path(__file__).parent / f"fixtures/release-0.1-{name}.json").read_text())
    today = json.loads(isa(source, "--json", "--kernel", name)[1])
    assert_keeps(released, today)
    assert today["format"] == released["format"]


def test_large_registers_cure_a_spill(isa, source, needs_compiler):
    """On PVC a stock program lets the compiler choose them, and on BMG it has to ask."""
    needs_compiler("pvc")
    small, large, automatic = (
        kernels_in(isa(source, "--json", "--kernel", "crowded", *flags)[1])["crowded"]
        for flags in (["--arch", "bmg"], ["--arch", "bmg", "--large-registers"], ["--arch", "pvc"])
    )
    assert (automatic["registers"], automatic["spill_bytes"]) == (256, 0)
    assert small["spill_bytes"] >= (20 * 8 - 128) * 64
    assert small["total"]["other_loads"] == small["total"]["other_stores"] == 0
    assert (large["registers"], large["spill_bytes"]) == (256, 0)


@pytest.mark.parametrize("arch", ["pvc", "bmg"])
def test_table_and_listing(isa, source, arch, needs_compiler):
    needs_compiler(arch)
    status, out, _ = isa(source, "--arch", arch, "--kernel", "gemm", "--asm")
    assert status == 0
    assert ["dpas", "2", "2", "(dpas.8x8)"] in [line.split() for line in out.splitlines()]
    assert "load_block2d" in out
    assert ("//.platform PVC" in out) == (arch == "pvc")


def test_amx(isa, tmp_path, needs_compiler):
    needs_compiler("spr")
    (path := tmp_path / "gemm.cpp").write_text(f"#include <pyjm/matrix.hpp>\n{PREAMBLE}{GEMM}")
    status, out, _ = isa(path, "--arch", "spr", "--json")
    gemm = kernels_in(out)["gemm"]
    assert (status, gemm["mad_instructions"], gemm["registers"]) == (0, ["tdpbf16ps"], None)
    assert gemm["main_loop"]["mads"] == 2


def test_dpcpp_names_templates_macros_and_an_edited_header(isa, tmp_path, needs_compiler):
    needs_compiler("pvc")
    (path := tmp_path / "stock.cpp").write_text(STOCK)
    stores = []
    for rows in (8, 7):
        (tmp_path / "rows.hpp").write_text(f"constexpr int rows = {rows};")
        status, out, _ = isa(path, "--json", "--instantiate", "stock<3>", "-DVALUE=2")
        (kernel,) = kernels_in(out).values()
        assert (status, kernel["sub_group_size"]) == (0, 16)
        stores.append(kernel["total"]["block_stores"])
    assert stores == [3, 0]


def test_a_syntax_error_names_its_line(isa, tmp_path, fake_ocloc):
    fake_ocloc()
    (path := tmp_path / "typo.cpp").write_text("\nPYJM_KERNEL(1) k() { nonsense; }")
    status, _, err = isa(path)
    assert status == 1
    assert "typo.cpp:2:" in err


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        (["--arch", "sm_80"], "no machine code for sm_80"),
        (["--arch", "pcv"], "pcv"),
        (["--kernel", "gem"], "has no kernel 'gem'"),
        (["--sub-group-size", "8"], "Use 16 or 32"),
        (["--arch", "spr", "--large-registers"], "is for GPUs"),
        (["-I", "/no/such/folder"], "/no/such/folder"),
    ],
)
def test_bad_flags(isa, source, fake_ocloc, flags, text):
    fake_ocloc()
    status, out, err = isa(source, *flags)
    assert (status, out) == (2, "")
    assert text in err


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("absent.cpp", None, "absent.cpp"),
        ("plain.cpp", b"int helper() { return 1; }", "has no kernel"),
        ('a".cpp', b"int x;", "Rename it"),
        ("text.spv", b"text", "no SPIR-V module"),
        ("short.spv", b"\x03\x02\x23\x07" + bytes(16) + b"\x0f\x00\x09\x00", "cut short"),
    ],
)
def test_bad_files(isa, tmp_path, fake_ocloc, name, content, text):
    fake_ocloc()
    if content:
        (tmp_path / name).write_bytes(content)
    status, _, err = isa(tmp_path / name)
    assert status == 2
    assert text in err


@pytest.mark.parametrize(
    ("behaviour", "text"),
    [
        ({"version": "22.43.24595"}, "is version 22.43.24595, so it is too old"),
        ({"version": "Invalid option"}, "reports no version"),
        ({"ids": "exit 226"}, "too old to know pvc"),
        ({"compile": "kill -SEGV $$"}, "ocloc crashed (Segmentation fault)"),
        ({"compile": "echo Build succeeded."}, "reported success, but left no code for gemm"),
    ],
)
def test_a_broken_ocloc(isa, source, fake_ocloc, behaviour, text):
    fake_ocloc(**behaviour)
    status, _, err = isa(source, "--kernel", "gemm")
    assert status == 1
    assert text in err


@pytest.mark.parametrize(
    ("arch", "variable", "advice"),
    [("pvc", "PYJM_OCLOC", "pyjm fetch"), ("spr", "PYJM_OPENCL_AOT", "dpcpp_linux-64")],
)
def test_a_missing_compiler(isa, source, monkeypatch, arch, variable, advice):
    monkeypatch.setenv("PATH", str(source.parent))
    monkeypatch.delenv("PYJM_CXX", raising=False)
    for value, text in (("", "on PATH, and"), (str(source), "no executable file")):
        monkeypatch.setenv(variable, value)
        status, _, err = isa(source, "--arch", arch)
        assert status == 1
        assert text in err
        assert advice in err
