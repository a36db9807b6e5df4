"""Building and running a whole program that was written for DPC++, with every access checked."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pyjm._compiler.executables import find_program
from pyjm._errors import CompileError, DeviceError
from pyjm._hardware import limits
from pyjm._hardware.profiles import Family, Profile
from pyjm._interruption import signal_behind
from pyjm._oneapi.installation import cpu_driver
from pyjm._rules.verdict import Verdict
from pyjm._sanitizer.build_flags import compat_folder, compiler_flags
from pyjm._sanitizer.findings import verdict_of_log
from pyjm._sanitizer.log import LOG, new_log, operation_count
from pyjm._sanitizer.refusals import as_caught, failed_build, refused_calls

# Far from where Linux puts programs, heaps and libraries, and from the sanitizers' shadow memory.
_LOG_ADDRESS = 0x2000_0000_0000
_HOW_TO_GET_ONE = (
    "Install DPC++ with `micromamba create -n dpcpp -c conda-forge dpcpp_linux-64`, and set "
    "PYJM_CXX to that environment's bin/icpx."
)
_CPU_DRIVERS = ("lib/intel-ocl-cpu/libintelocl.so", "lib/libintelocl.so", "lib/x64/libintelocl.so")


@dataclass(frozen=True)
class Run:
    status: int  # negative for a signal
    verdict: Verdict
    operations: int
    knew_all_allocations: bool
    failed_build: str | None = None  # what to say of a kernel that the CPU device did not build


def find_compiler() -> Path:
    return Path(find_program("icpx", "PYJM_CXX", _HOW_TO_GET_ONE))


class Program:
    """Builds `executable` from `arguments`: the source files and the compiler's flags."""

    def __init__(self, arguments: Sequence[str], profile: Profile, executable: Path) -> None:
        self.profile = profile
        self.executable = executable
        compiler = find_compiler()
        self._prefix = compiler.resolve().parent.parent
        command = [
            str(compiler),
            "-fsycl",
            *compiler_flags(profile, portable=True, checks=True, dpcpp_names=True),
            "-DPYJM_DETAIL_LOG",
            f"-DPYJM_DETAIL_LOG_ADDRESS={_LOG_ADDRESS:#x}",
            "-DPYJM_DETAIL_REFUSE_KERNELS",
            "-DPYJM_WORKAROUNDS=0",  # the program is meant for DPC++'s functions and their gaps
            *_limit_flags(profile),
            *map(str, sorted((compat_folder() / "run").glob("*.cpp"))),
            *arguments,
            # The runtime's libraries must find the replacements that those files define.
            *("-rdynamic", "-ldl", "-lOpenCL", "-o", str(executable)),
        ]
        try:
            status = _compile(command, self._environment())
        except OSError as error:
            raise DeviceError(f"{compiler} does not start: {error.strerror}.") from None
        if status or not executable.is_file():
            raise CompileError(f"{compiler.name} did not build the program.")

    def run(self, arguments: Sequence[str] = (), extra: Mapping[str, str] | None = None) -> Run:
        """`extra` are environment variables."""
        with (
            tempfile.NamedTemporaryFile(prefix="pyjm-log-") as log_file,
            tempfile.NamedTemporaryFile(prefix="pyjm-exceptions-") as exceptions_file,
        ):
            log_file.write(new_log(None).tobytes())
            log_file.flush()
            variables = self._environment() | {
                "PYJM_DETAIL_LOG_FILE": log_file.name,
                "PYJM_DETAIL_EXCEPTIONS_FILE": exceptions_file.name,
                **(extra or {}),
            }
            try:
                command = [str(self.executable), *arguments]
                status = subprocess.run(command, env=variables, check=False).returncode
            except KeyboardInterrupt as interrupt:  # what was found until then may explain a hang
                status = -signal_behind(interrupt)
            log = np.fromfile(log_file.name, LOG, 1).reshape(())
            exceptions = exceptions_file.read().decode(errors="replace").split("\0")
        verdict = verdict_of_log(log, self.profile)
        refused = refused_calls(exceptions, self.executable, self.profile)
        if status:
            verdict = replace(verdict, errors=(*verdict.errors, *refused))
        else:  # a correct program may catch the exception, and use another kernel
            verdict = replace(verdict, warnings=(*verdict.warnings, *map(as_caught, refused)))
        operations, is_complete = operation_count(log), not log["incomplete"]
        return Run(status, verdict, operations, is_complete, failed_build(exceptions))

    def _environment(self) -> dict[str, str]:
        """The compiler's own runtime comes first: it is seldom the version that pyjm loads."""
        libraries = filter(None, [str(self._prefix / "lib"), os.environ.get("LD_LIBRARY_PATH")])
        # Either way it is the CPU device, which compat/run/gpu.cpp may make pose as a GPU.
        kind = "cpu" if self.profile.family == Family.AMX else "gpu"
        variables = os.environ | {
            "LD_LIBRARY_PATH": ":".join(libraries),
            "ONEAPI_DEVICE_SELECTOR": f"opencl:{kind}",
            # The compiler's sycl.conf would hide a GPU that has a CPU driver's version number.
            "SYCL_DEVICE_ALLOWLIST": "BackendName:opencl,DeviceVendorId:0x8086",
            "SYCL_CACHE_PERSISTENT": "0",  # it crashes on bfloat16's conversions
        }
        drivers = [self._prefix / driver for driver in _CPU_DRIVERS]
        if ours := cpu_driver():
            drivers.append(ours)
        if driver := next((driver for driver in drivers if driver.exists()), None):
            variables["OCL_ICD_FILENAMES"] = str(driver)
        return variables


def _limit_flags(profile: Profile) -> list[str]:
    known = {
        "MAX_WORK_GROUP_SIZE": limits.max_work_group_size(profile),
        "LOCAL_MEMORY_BYTES": limits.local_memory_bytes(profile),
    }
    return [f"-DPYJM_DETAIL_{name}={limit}" for name, limit in known.items() if limit]


def _compile(command: Sequence[str], variables: Mapping[str, str]) -> int:
    """If it is interrupted, none of the compiler's processes or temporary files stay."""
    with tempfile.TemporaryDirectory(prefix="pyjm-build-", ignore_cleanup_errors=True) as folder:
        compiler = subprocess.Popen(command, env={**variables, "TMPDIR": folder}, process_group=0)
        try:
            return compiler.wait()
        except KeyboardInterrupt:
            with suppress(ProcessLookupError):
                os.killpg(compiler.pid, signal.SIGKILL)
            compiler.wait()
            raise
