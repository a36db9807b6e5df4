"""Runs clang-tidy on the bindings, and on the headers and kernels with both back ends.

PyPI's clang-tidy has no SYCL front end, so it sees the kernels as a host compiler does.
"""

import importlib.util
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

import pybind11

ROOT = Path(__file__).resolve().parent.parent
PREFIX = Path(sys.prefix)


def tidy(source: Path, *flags: str) -> bool:
    dpctl = importlib.util.find_spec("dpctl")
    system = [PREFIX / "include", pybind11.get_include(), sysconfig.get_path("include")]
    system += [Path(dpctl.origin).parent / "include"] if dpctl and dpctl.origin else []
    own = ["sycl_src/include", "sycl_src/kernels", "conformance/kernels"]
    command = [
        *(str(PREFIX / "bin/clang-tidy"), "--quiet", f"--config-file={ROOT / '.clang-tidy'}"),
        *(str(source), "--", "-std=c++17", "-DSYCL_DISABLE_FSYCL_SYCLHPP_WARNING", *flags),
        *(f"-isystem{folder}" for folder in system),
        *(f"-I{ROOT / folder}" for folder in own),
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    print(result.stdout + (result.stderr if result.returncode else ""), end="")
    return result.returncode == 0


def main() -> int:
    bindings = ROOT / "sycl_src/bindings"
    jobs: list[tuple[Path, list[str]]] = [
        (bindings / "rules.cpp", []),
        (bindings / "dlpack.cpp", []),
    ]
    with tempfile.TemporaryDirectory() as folder:
        if (PREFIX / "include/sycl").is_dir():
            headers = [
                ROOT / "sycl_src/include/pyjm/matrix.hpp",
                *sorted((ROOT / "sycl_src/kernels").rglob("*.hpp")),
                *sorted((ROOT / "conformance/kernels").rglob("*.hpp")),
            ]
            kernels = Path(folder, "kernels.cpp")
            kernels.write_text("".join(f'#include "{path}"\n' for path in headers))
            common = ["-DPYJM_SUB_GROUP_SIZE=16", "-include", "sycl/sycl.hpp"]
            common += ["-DPYJM_DETAIL_LOG", "-DPYJM_DETAIL_LOG_ADDRESS=0x1000"]
            device_checks = ["-include", "pyjm/checks/inspect.hpp"]
            jobs += [
                (bindings / "sycl.cpp", []),
                *((path, common) for path in sorted((ROOT / "sycl_src/compat/run").glob("*.cpp"))),
                (kernels, [*common, "-DPYJM_PORTABLE=1", "-DPYJM_CHECKS=1", *device_checks]),
                (kernels, [*common, "-DPYJM_PORTABLE=0"]),
            ]
        with ThreadPoolExecutor(cpu_count()) as pool:
            return int(not all(list(pool.map(lambda job: tidy(job[0], *job[1]), jobs[::-1]))))


if __name__ == "__main__":
    sys.exit(main())
