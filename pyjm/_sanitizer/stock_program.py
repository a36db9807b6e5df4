"""Building and running a whole program that was written for DPC++, with every access checked."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pyjm._compiler.executables import find_program
from pyjm._errors import CompileError, DeviceError
from pyjm._hardware.profiles import Profile
from pyjm._oneapi.installation import cpu_driver
from pyjm._rules.verdict import Verdict
from pyjm._sanitizer.build_flags import compat_folder, compiler_flags
from pyjm._sanitizer.findings import verdict_of_log
from pyjm._sanitizer.log import LOG, new_log, operation_count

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
            *map(str, sorted((compat_folder() / "run").glob("*.cpp"))),
            *arguments,
            # The runtime's libraries must find the replacements that those files define.
            *("-rdynamic", "-ldl", "-lOpenCL", "-o", str(executable)),
        ]
        try:
            status = subprocess.run(command, env=self._environment(), check=False).returncode
        except OSError as error:
            raise DeviceError(f"{compiler} does not start: {error.strerror}.") from None
        if status or not executable.is_file():
            raise CompileError(f"{compiler.name} did not build the program.")

    def run(self, arguments: Sequence[str] = (), extra: Mapping[str, str] | None = None) -> Run:
        """`extra` are environment variables."""
        with tempfile.NamedTemporaryFile(prefix="pyjm-log-") as log_file:
            log_file.write(new_log(None).tobytes())
            log_file.flush()
            variables = self._environment() | {
                "PYJM_DETAIL_LOG_FILE": log_file.name,
                **(extra or {}),
            }
            try:
                command = [str(self.executable), *arguments]
                status = subprocess.run(command, env=variables, check=False).returncode
            except KeyboardInterrupt:  # what was found until then may explain a hang
                status = -signal.SIGINT
            log = np.fromfile(log_file.name, LOG, 1).reshape(())
        verdict = verdict_of_log(log, self.profile)
        return Run(status, verdict, operation_count(log), not log["incomplete"])

    def _environment(self) -> dict[str, str]:
        """The compiler's own runtime comes first: it is seldom the version that pyjm loads."""
        libraries = filter(None, [str(self._prefix / "lib"), os.environ.get("LD_LIBRARY_PATH")])
        variables = os.environ | {
            "LD_LIBRARY_PATH": ":".join(libraries),
            "ONEAPI_DEVICE_SELECTOR": "opencl:cpu",  # the log is in the process's own memory
            "SYCL_CACHE_PERSISTENT": "0",  # it crashes on bfloat16's conversions
        }
        drivers = [self._prefix / driver for driver in _CPU_DRIVERS]
        if ours := cpu_driver():
            drivers.append(ours)
        if driver := next((driver for driver in drivers if driver.exists()), None):
            variables["OCL_ICD_FILENAMES"] = str(driver)
        return variables
