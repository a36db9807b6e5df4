"""Building the simulator and its driver on first use, since no wheel has Level Zero's headers."""

import hashlib
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from pyjm import _paths
from pyjm._compiler import cache as disk
from pyjm._compiler.executables import find_program, run_program
from pyjm._compiler.isa.fetch import default_folder
from pyjm._compiler.isa.ocloc import find_ocloc
from pyjm._errors import CompileError, DeviceError
from pyjm._simulator.driver_reports import LIBRARY_NAME

# The simulator changes the host's rounding mode, and must round exactly where it says so.
_FLAGS = (
    "-std=c++17",
    "-O3",
    "-fPIC",
    "-fvisibility=hidden",
    "-frounding-math",
    "-ffp-contract=off",
)
# Its own functions must be the ones that it calls, even if a real loader is in the process too.
_LINK_FLAGS = (
    "-shared",
    "-pthread",
    "-Wl,-Bsymbolic,-z,nodelete,-z,defs",
    f"-Wl,-soname,{LIBRARY_NAME}",
)
_TABLE_HEADERS = ("ze_ddi.h", "zet_ddi.h", "zes_ddi.h", "zer_ddi.h", "layers/zel_tracing_ddi.h")
_TABLE_GETTER = re.compile(r"^(\w+ProcAddrTable)\([^)]*?(\w+_dditable_t) ?\*", re.MULTILINE)
_TABLE_MEMBER = re.compile(r"\bze_pfn(\w+)_t\s+(\w+);")


def level_zero_headers() -> Path:
    """Their folder. `pyjm fetch` leaves one beside its ocloc."""
    fetched = (Path(find_ocloc()).parent.parent, default_folder())
    roots = [*(folder / "root/usr" for folder in fetched), Path("/usr/local"), Path("/usr")]
    for folder in (root / "include" for root in roots):
        api = folder / "level_zero/ze_api.h"
        if api.exists() and "zeInitDrivers" in api.read_text(errors="replace"):
            return folder / "level_zero"
    raise DeviceError(
        "the simulator is built against Level Zero's headers, of version 1.21 or later, and found "
        "none. On Debian, run `pyjm fetch`. Elsewhere, install libze-dev or level-zero-devel from "
        "Intel's GPU repository."
    )


def library() -> bytes:
    """The shared library. Each object is cached too, so an edit compiles only its own source."""
    compiler = find_program("g++", "CXX", "The simulator is C++, and is built on first use.")
    headers = level_zero_headers()
    root = _paths.sycl_src() / "simulator"
    sources = {str(path): path.read_text() for path in sorted(root.glob("*/*.cpp"))}
    tables = _function_tables(headers, "".join(sources.values()))
    included = [*sorted(root.glob("*/*.hpp")), headers / "ze_api.h"]
    shared_inputs = (run_program([compiler, "--version"]), _FLAGS, _digest(included))
    object_keys = {path: disk.key_of(shared_inputs, text) for path, text in sources.items()}
    library_key = disk.key_of(list(object_keys.values()), tables, _LINK_FLAGS)
    if entry := disk.read(library_key):
        return entry[LIBRARY_NAME]

    print("pyjm simulate: building the simulator, which is then cached", file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix="pyjm-") as name:
        folder = Path(name)
        (folder / "level_zero").symlink_to(headers)  # its neighbours may be another system's libc
        (folder / "tables.cpp").write_text(tables)
        object_keys[str(folder / "tables.cpp")] = disk.key_of(shared_inputs, tables)
        compile_one = partial(_compile_object, compiler, folder)
        try:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                objects = list(pool.map(compile_one, object_keys.keys(), object_keys.values()))
            run_program([compiler, *objects, *_LINK_FLAGS, "-o", LIBRARY_NAME], folder)
        except CompileError as error:
            raise CompileError("the simulator did not build.", error.log) from None
        built = (folder / LIBRARY_NAME).read_bytes()
    disk.write(library_key, {LIBRARY_NAME: built})
    return built


def _digest(paths: list[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def _compile_object(compiler: str, folder: Path, source: str, key: str) -> str:
    output = folder / f"{key}.o"
    if entry := disk.read(key):
        output.write_bytes(entry["object"])
    else:
        run_program(
            [compiler, *_FLAGS, "-I.", "-Ilevel_zero", "-c", source, "-o", output.name], folder
        )
        disk.write(key, {"object": output.read_bytes()})
    return output.name


def _function_tables(headers: Path, driver_source: str) -> str:
    """C++ for the functions through which the runtime asks a loader for all the others."""
    defined = set(re.findall(r"^ze_result_t (ze\w+)\(", driver_source, re.MULTILINE))
    present = [name for name in _TABLE_HEADERS if (headers / name).exists()]
    lines = ["#pragma GCC visibility push(default)"]
    lines += [f"#include <level_zero/{name}>" for name in present]
    for header in present:
        text = (headers / header).read_text(errors="replace")
        for getter, table in _TABLE_GETTER.findall(text):
            members = re.search(rf"struct _{table}\s*\{{(.*?)\}}", text, re.DOTALL)
            lines.append(f"ze_result_t {getter}(ze_api_version_t, {table} *table) {{")
            for name, member in _TABLE_MEMBER.findall(members[1] if members else ""):
                if f"ze{name}" in defined:
                    lines.append(f"  table->{member} = ze{name};")
            lines.append("  return ZE_RESULT_SUCCESS;\n}")
    return "\n".join(lines)
