"""The tools that some tests need, and what becomes of a test when one is missing."""

import os
import shutil
from collections import Counter
from pathlib import Path

import pytest

from pyjm import DeviceError
from pyjm._compiler.isa.build import compiler_version
from pyjm._hardware.profiles import profile_named

TOOLS = Path(__file__).resolve().parents[1] / ".tools"

_FETCHED = {"PYJM_CXX": "icpx/bin/icpx", "PYJM_OCLOC": "ocloc/bin/ocloc"}
_HOW_TO_GET = {
    "ocloc": "`make test` fetches it on Debian; elsewhere install intel-ocloc",
    "Intel's GPU driver": "`make test` fetches it on Debian",
    "icpx": "`make test` fetches it with micromamba; or set PYJM_CXX",
    "an old Level Zero loader": "`make test` fetches it with micromamba",
    "opencl-aot": "it comes with icpx, and needs binutils' objdump",
    "objdump": "install binutils",
    "Slurm": "install slurm-wlm and munge; the host's name must resolve to loopback",
}


def use_fetched_tools():
    """Those that tools/fetch-tools has left, unless the user has named others."""
    for variable, path in _FETCHED.items():
        if not os.environ.get(variable) and (TOOLS / path).exists():
            os.environ[variable] = str(TOOLS / path)


def require_tool(name, error):
    """Ends a test whose tool is missing. Where every tool is promised, as in CI, it fails."""
    advice = _HOW_TO_GET[name]  # so that no skip escapes the summary
    if os.environ.get("PYJM_REQUIRE_TOOLS") == "1":
        pytest.fail(f"needs {name} ({advice}), and PYJM_REQUIRE_TOOLS=1: {error}", pytrace=False)
    pytest.skip(f"needs {name}")


def require_icpx():
    """Its path. Once PYJM_CXX is set, a compiler that does not work is a failure, never a skip."""
    compiler = os.environ.get("PYJM_CXX") or shutil.which("icpx")
    if not compiler:
        require_tool("icpx", "there is no icpx on PATH, and PYJM_CXX is not set.")
    return compiler


def require_compiler(arch):
    """The one that makes machine code for `arch`. Its version changes no test's verdict."""
    is_amx = profile_named(arch).family == "amx"
    name, variable = ("opencl-aot", "PYJM_OPENCL_AOT") if is_amx else ("ocloc", "PYJM_OCLOC")
    try:
        compiler_version(arch)
    except DeviceError as error:
        if os.environ.get(variable):  # whoever names a compiler wants it tested
            raise
        require_tool(name, error)


def summary_of_skips(reports):
    """One line on the skipped tests that lacked a tool, or None if none did."""
    reasons = Counter(report.longrepr[2] for report in reports)
    counts = {name: reasons[f"Skipped: needs {name}"] for name in _HOW_TO_GET}
    parts = [f"{count} for {name} ({_HOW_TO_GET[name]})" for name, count in counts.items() if count]
    if not parts:
        return None
    return f"Tests skipped for want of a tool: {'; '.join(parts)}."
