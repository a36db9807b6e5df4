#!/usr/bin/env python
"""Runs a command on Intel's real GPU driver, posing as a PVC of two tiles with no hardware.

Discovery, builds and launch calls are the real driver's. Kernels and copies do nothing, so no
result means anything. `python`, `pyjm` and `pytest` work as the command, and in its children.
"""

import argparse
import os
import shlex
import sys
from pathlib import Path

from pyjm._compiler.isa import debian
from pyjm._errors import DeviceError

FOLDER = Path(__file__).resolve().parents[1] / ".tools/gpu-driver"
PACKAGES = ("libze-intel-gpu1", "libze1", "intel-opencl-icd", "libigc2", "libigdfcl2")
NULL_MODE = {
    "NEOReadDebugKeys": "1",
    # 5 discards all work. 2 and 4 would connect to a simulator's server.
    "SetCommandStreamReceiver": "5",
    "UseAubStream": "0",
    "ProductFamilyOverride": "pvc",
    "HardwareInfoOverride": "4x16x8",
    "CreateMultipleSubDevices": "2",
    "HBMSizePerTileInGigabytes": "16",
}

ROOT = FOLDER / "root"
LIBRARIES = ROOT / debian.LIBRARIES
# In the virtual environment, so that a Python started from here finds its packages.
_LAUNCHERS = Path(sys.prefix, "null-pvc")


def fetch() -> None:
    debian.unpack(PACKAGES, ROOT)
    for loader in LIBRARIES.glob("libOpenCL.so*"):  # it would hide the SYCL runtime's
        loader.unlink()
    (FOLDER / "vendors").mkdir(exist_ok=True)
    (FOLDER / "vendors/intel.icd").write_text(f"{LIBRARIES}/intel-opencl/libigdrcl.so\n")


def environment() -> dict[str, str]:
    """All variables of a process on the null driver. Its Python must be the first on its PATH."""
    if not (FOLDER / "vendors/intel.icd").exists():
        raise DeviceError(f"there is no driver in {FOLDER}. Run tools/null_pvc.py --fetch.")
    if sys.prefix == sys.base_prefix:
        raise DeviceError("this needs a virtual environment. Run it with .venv/bin/python.")
    if files := [name for name in ("igdrcl.config", "neo.config") if Path(name).exists()]:
        raise DeviceError(f"{files[0]} here would override the null mode. Move it away.")
    _write_launchers()
    # The driver reads each key with these prefixes first.
    overrides = {prefix + key for prefix in ("NEO_", "NEO_L0_", "NEO_OCL_") for key in NULL_MODE}
    return {
        **{name: value for name, value in os.environ.items() if name not in overrides},
        **NULL_MODE,
        "ZE_ENABLE_ALT_DRIVERS": str(LIBRARIES / "libze_intel_gpu.so.1"),
        "OCL_ICD_VENDORS": str(FOLDER / "vendors"),
        "PATH": f"{_LAUNCHERS}:{os.environ['PATH']}",
    }


def _write_launchers() -> None:
    python = _LAUNCHERS / "python"
    if python.exists() and str(LIBRARIES) in python.read_text():
        return
    _LAUNCHERS.mkdir(exist_ok=True)
    for module in ("pyjm", "pytest"):
        script = _LAUNCHERS / module
        script.write_text(f'#!/bin/sh\nexec {shlex.quote(str(python))} -P -m {module} "$@"\n')
        script.chmod(0o755)
    debian.write_launcher(python, ROOT, Path(sys.executable).resolve(), libraries=[LIBRARIES])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fetch", action="store_true", help="download the driver from Debian")
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="COMMAND")
    args = parser.parse_args()
    if not (args.fetch or args.command):
        parser.error("name a command, or --fetch")
    try:
        if args.fetch:
            fetch()
        variables = environment()
        if args.command:
            os.execvpe(args.command[0], args.command, variables)
    except (DeviceError, OSError) as error:
        sys.exit(f"null_pvc: {error}")


if __name__ == "__main__":
    main()
