"""get_include, `pyjm cflags` and the CMake package, in builds that pyjm does not drive."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

import pyjm
from pyjm._cli.main import main
from pyjm._sanitizer.build_flags import offset_overloads_flags

HERE = Path(__file__).parent
GEMM = HERE.parents[1] / "examples" / "offset_gemm.cpp"
SECOND_FILE = """
#include <sycl/sycl.hpp>
using namespace sycl::ext::oneapi::experimental::matrix;
void second(sycl::queue queue) {
  queue.parallel_for(sycl::nd_range<1>(16, 16), [](sycl::nd_item<1> item) {
    joint_matrix<sycl::sub_group, float, use::accumulator, 8, 16> tile;
    joint_matrix_fill(item.get_sub_group(), tile, 0);
  });
}"""


def cflags(capsys, *flags):
    assert main(["cflags", *flags]) == 0
    return shlex.split(capsys.readouterr().out)


def test_get_include_is_what_cflags_names(capsys):
    assert Path(pyjm.get_include(), "pyjm", "matrix.hpp").is_file()
    assert cflags(capsys) == [f"-I{pyjm.get_include()}"]
    assert cflags(capsys, "--arch", "intel_gpu_bmg_g21", "--portable", "--checks")[1:] == [
        "-DPYJM_ARCH=bmg",
        "-DPYJM_PORTABLE=1",
        "-DPYJM_CHECKS=1",
    ]


def test_the_offset_overloads_mode_takes_no_other_flag(capsys):
    assert main(["cflags", "--offset-overloads", "--checks"]) == 2
    assert "no other flag" in capsys.readouterr().err


@pytest.mark.slow
def test_cmake_builds_a_program_that_prints_its_own_violations(icpx, tmp_path, capsys):
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.20)
        project(user CXX)
        find_package(pyjm CONFIG REQUIRED)
        add_compile_options(-fsycl)
        add_link_options(-fsycl -fsycl-device-code-split=per_kernel)
        add_executable(rules "{HERE / "programs" / "rules.cpp"}" second.cpp)
        target_link_libraries(rules pyjm::dpcpp_names pyjm::portable pyjm::checks)
        add_library(production OBJECT "{GEMM}")
        target_link_libraries(production pyjm::offset_overloads)
    """)
    (tmp_path / "second.cpp").write_text(SECOND_FILE)
    (folder,) = cflags(capsys, "--cmake-dir")
    libraries = Path(icpx).resolve().parents[1] / "lib"
    variables = os.environ | {"CXX": icpx, "LD_LIBRARY_PATH": str(libraries)}
    if drivers := sorted(libraries.rglob("libintelocl.so")):
        variables["OCL_ICD_FILENAMES"] = str(drivers[0])

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("cmake", ".", f"-Dpyjm_DIR={folder}", "-DCMAKE_BUILD_TYPE=Release")
    run("cmake", "--build", ".")
    assert run("./rules", "regular") == ""
    place, values, fix = run("./rules", "regular", "stride=66").splitlines()
    assert "rules.cpp:" in place
    assert place.endswith("error: joint_matrix_load breaks a rule of pvc [stride-multiple]")
    assert "stride 66" in values
    assert fix == "  fix: pad the stride to a multiple of 32"


# What a later compiler would add to its header. It has no body, so only its symbol shows its use.
FUTURE_HEADER = """
#pragma once
#include_next <sycl/ext/oneapi/matrix/matrix-unified.hpp>
namespace sycl::ext::oneapi::experimental::matrix {
SYCL_EXTERNAL void the_compilers_own();
template <typename G, typename T, use U, size_t R, size_t C, layout L, typename P, typename... More>
void joint_matrix_load(G, joint_matrix<G, T, U, R, C, L> &, P, size_t, size_t, size_t, More...) {
  the_compilers_own();
}
template <typename G, typename Tile, typename P>
void joint_matrix_store(G, const Tile &, P, size_t, size_t, size_t, layout) { the_compilers_own(); }
}
"""


@pytest.mark.slow
def test_the_offset_overloads_step_aside_for_a_compilers_own(icpx, tmp_path):
    header = tmp_path / "sycl/ext/oneapi/matrix/matrix-unified.hpp"
    header.parent.mkdir(parents=True)
    header.write_text(FUTURE_HEADER)
    flags = ["-fsycl", "-c", "-O0", *offset_overloads_flags(), f"-I{tmp_path}"]
    subprocess.run([icpx, *flags, GEMM, "-o", tmp_path / "gemm.o"], check=True)
    code = (tmp_path / "gemm.o").read_bytes().decode("latin-1")
    assert "CooperativeMatrixMulAdd" in code
    assert "the_compilers_own" in code
    assert "CooperativeMatrixLoad" not in code
    assert "CooperativeMatrixStore" not in code
