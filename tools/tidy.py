"""Runs clang-tidy on the bindings and the simulator, and on the headers and kernels.

PyPI's clang-tidy has no SYCL front end, so it sees the kernels as a host compiler does.
"""

import importlib.util
import os
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pybind11

from pyjm import DeviceError
from pyjm._simulator.library import level_zero_headers

ROOT = Path(__file__).resolve().parent.parent
PREFIX = Path(sys.prefix)
UNREACHED = ("offset_overloads.hpp", "checks/attach.hpp", "checks/parameters.hpp")  # by any kernel


def tidy(source: Path, *flags: str) -> bool:
    dpctl = importlib.util.find_spec("dpctl")
    system = [PREFIX / "include", pybind11.get_include(), sysconfig.get_path("include")]
    system += [Path(dpctl.origin).parent / "include"] if dpctl and dpctl.origin else []
    own = ["sycl_src/include", "sycl_src/kernels", "conformance/kernels"]
    # An example stays short by using `static`, and by letting an exception end it.
    relaxed = ["--checks=-misc-use-anonymous-namespace,-bugprone-exception-escape"]
    command = [
        *(str(PREFIX / "bin/clang-tidy"), "--quiet", f"--config-file={ROOT / '.clang-tidy'}"),
        *(relaxed if source.parent.name == "examples" else []),
        *(str(source), "--", "-std=c++17", "-DSYCL_DISABLE_FSYCL_SYCLHPP_WARNING", *flags),
        *(f"-isystem{folder}" for folder in system),
        *(f"-I{ROOT / folder}" for folder in own),
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    print(result.stdout + (result.stderr if result.returncode else ""), end="")
    return result.returncode == 0


def simulator_jobs(folder: Path) -> list[tuple[Path, list[str]]]:
    """The stand-in driver needs Level Zero's headers, which come with ocloc."""
    core = sorted(ROOT.glob("sycl_src/simulator/core/*.cpp"))
    try:
        (folder / "level_zero").symlink_to(level_zero_headers())
    except DeviceError as error:
        if os.environ.get("PYJM_REQUIRE_TOOLS") == "1":
            raise
        print(f"The simulator's driver is not linted: {error}")
        return [(path, []) for path in core]
    driver = sorted(ROOT.glob("sycl_src/simulator/driver/*.cpp"))
    return [(path, [f"-isystem{folder}"]) for path in core + driver]


def main() -> int:
    bindings = ROOT / "sycl_src/bindings"
    jobs: list[tuple[Path, list[str]]] = [
        (bindings / "rules.cpp", []),
        (bindings / "dlpack.cpp", []),
    ]
    with tempfile.TemporaryDirectory() as folder:
        jobs += simulator_jobs(Path(folder))
        if (PREFIX / "include/sycl").is_dir():
            headers = [
                *(ROOT / "sycl_src/include/pyjm" / name for name in UNREACHED),
                *sorted((ROOT / "sycl_src/kernels").rglob("*.hpp")),
                *sorted((ROOT / "conformance/kernels").rglob("*.hpp")),
            ]
            kernels = Path(folder, "kernels.cpp")
            kernels.write_text("".join(f'#include "{path}"\n' for path in headers))
            common = ["-DPYJM_SUB_GROUP_SIZE=16", "-mavx2", "-include", "sycl/sycl.hpp"]
            logged = [*common, "-DPYJM_DETAIL_LOG"]
            checks = [
                "-DPYJM_CHECKS=1",
                "-DPYJM_JIT_CHECKS=1",
                "-include",
                "pyjm/checks/inspect.hpp",
            ]
            programs = sorted((ROOT / "sycl_src/compat/run").glob("*.cpp"))
            jobs += [
                (bindings / "sycl.cpp", []),
                *((path, [*logged, "-DPYJM_DETAIL_LOG_ADDRESS=0x1000"]) for path in programs),
                (
                    ROOT / "examples/offset_gemm.cpp",
                    [*common, "-include", "pyjm/offset_overloads.hpp"],
                ),
                (kernels, [*logged, *checks, "-DPYJM_PORTABLE=1"]),
                (ROOT / "sycl_src/include/pyjm/checks/to_printf.hpp", common),
                (kernels, [*common, "-DPYJM_PORTABLE=0", "-DPYJM_WORKAROUNDS=0"]),
            ]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return int(not all(list(pool.map(lambda job: tidy(job[0], *job[1]), jobs[::-1]))))


if __name__ == "__main__":
    sys.exit(main())
