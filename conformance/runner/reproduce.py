"""The shell command that runs one case again, as this run did."""

import os
import shlex

from pyjm._paths import sycl_src

from ..plugin.plan import Settings
from ..reports.model import Record, Report

# These decide which hardware a filter such as level_zero:gpu:0 means.
_DEVICE_VARIABLES = ("ONEAPI_DEVICE_SELECTOR", "ZE_AFFINITY_MASK", "ZE_FLAT_DEVICE_HIERARCHY")


def command_for(report: Report, settings: Settings, record: Record) -> str:
    words = ["pyjm", "simulate", "--"] if report.simulated else []
    words += ["pyjm", "conform", *report.files]
    if report.compile_only:
        words += ["--compile-only"]
    else:
        words += ["--device", record.device, "--backend", report.backend]
    words += ["--arch", report.arch, "--level", report.level, "--seed", str(report.seed)]
    if report.load_store_opt is not None:
        words += ["--load-store-opt", str(report.load_store_opt)]
    if report.strict:
        words += ["--strict"]
    if record.actual_outcome == "timeout":
        words += ["--timeout", f"{settings.case_timeout:g}"]
        words += ["--build-timeout", f"{settings.build_timeout:g}"]
    variables = [f"{name}={shlex.quote(value)}" for name, value in _variables(report).items()]
    return " ".join([*variables, shlex.join([*words, "--case", record.id])])


def _variables(report: Report) -> dict[str, str]:
    names = [] if report.compile_only else [*_DEVICE_VARIABLES]
    if report.simulated or report.compile_only:
        names.append("PYJM_OCLOC")
    variables = {name: os.environ[name] for name in names if os.environ.get(name)}
    if os.environ.get("PYJM_SYCL_SRC"):
        variables["PYJM_SYCL_SRC"] = str(sycl_src())
    return report.environment | variables
