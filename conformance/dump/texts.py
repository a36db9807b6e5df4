"""The files of a case's folder that people read: repro.cpp, build.sh and report.md."""

import re
import shlex
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pyjm._compiler.isa import ocloc
from pyjm._devices.backends import BACKENDS
from pyjm._hardware.profiles import Family, profile_named
from pyjm._sanitizer.build_flags import compiler_flags

from ..plugin.machine import LOAD_STORE_OPT
from ..reports import wording
from ..reports.model import Record, Report
from ..reproducers.program import LINE_LENGTH, Program
from .binaries import Binaries

SOURCE, SCRIPT, REPORT = "repro.cpp", "build.sh", "report.md"
SPIRV, LISTING = "kernel.spv", "kernel.asm"

_NO_OFFSET_OVERLOADS = (
    "The compiler has no overloads with row_index and col_index, so the kernel computes the "
    "address base + row_index * stride + col_index, as the case did."
)
_WHAT_HAPPENED = {
    "source": "The kernel could not be compiled to SPIR-V.",
    "build": "The kernel could not be compiled to the right machine code.",
    "unproven": "Nothing shows that the device executes kernels.",
    "launch": "The kernel did not reach its end.",
    "run": "The case did not run to its end.",
    "result": "The result is wrong.",
}


@dataclass(frozen=True)
class Dump:
    """All that is known of one case. `records` has one for each device, and the worst first."""

    report: Report
    records: Sequence[Record]
    program: Program | None
    binaries: Binaries | None  # none if the case names no kernel

    def files(self) -> dict[str, bytes]:
        texts = {REPORT: _report(self)}
        if self.program:
            texts |= {SOURCE: _source(self, self.program), SCRIPT: _script(self, self.program)}
        binaries = self.binaries or Binaries()
        files = {name: text.encode(errors="backslashreplace") for name, text in texts.items()}
        files |= {SPIRV: binaries.spirv, LISTING: binaries.listing.encode()}
        return {name: content for name, content in files.items() if content}

    @property
    def is_native(self) -> bool:
        return BACKENDS[self.report.backend].uses_matrix_engine


def _caveats(dump: Dump, program: Program) -> list[str]:
    is_emulated = dump.report.offset_overloads != "native" and program.has_offset_calls
    return program.caveats + [_NO_OFFSET_OVERLOADS] * is_emulated


def _source(dump: Dump, program: Program) -> str:
    record, report = dump.records[0], dump.report
    rule = report.rules.get(record.rule, "")
    paragraphs = [record.id, rule, " ".join(_caveats(dump, program))]
    comments = [
        textwrap.fill(text, LINE_LENGTH, initial_indent="// ", subsequent_indent="// ")
        for text in paragraphs
        if text
    ]
    macros = [
        *BACKENDS[report.backend].macros,
        f"PYJM_ARCH {report.arch}",
        f"PYJM_SUB_GROUP_SIZE {program.sub_group_size}",
        "PYJM_WORKAROUNDS 0",
    ]
    code = program.source(has_offset_overloads=report.offset_overloads == "native", macros=macros)
    return "\n".join([*comments, code])


def _build_flags(dump: Dump, program: Program) -> list[str]:
    # By default icpx may ignore the sign of a zero, and reorder a sum.
    flags = ["-fsycl", "-ffp-model=precise"]
    if program.uses_pyjm:
        flags += compiler_flags()
    elif program.has_tiles and not dump.is_native:
        flags += compiler_flags(profile_named(dump.report.arch), portable=True, dpcpp_names=True)
    return flags + [f"-I{Path(folder).absolute()}" for folder in program.include_dirs]


def _variables(report: Report) -> list[str]:
    variables = dict(report.environment)
    if report.load_store_opt is not None:
        variables[LOAD_STORE_OPT] = str(report.load_store_opt)
    return [f"{name}={shlex.quote(value)}" for name, value in variables.items()]


def _run_command(dump: Dump) -> str:
    words = _variables(dump.report)
    if dump.report.simulated:
        words.append("pyjm simulate --")
    elif not dump.report.compile_only:
        words.append(f"ONEAPI_DEVICE_SELECTOR={_selector(dump.records[0].device)}")
    return " ".join([*words, "./repro"])


def _selector(device: str) -> str:
    """SYCL's variable takes a kind of device or a number, and counts over all kinds."""
    backend, _, rest = device.partition(":")
    kind, _, number = rest.partition(":")
    return f"{backend}:{number if backend == 'level_zero' and number else kind or '*'}"


def _script(dump: Dump, program: Program) -> str:
    flags = shlex.join(_build_flags(dump, program))
    return (
        f"# Builds {SOURCE}: `sh {SCRIPT}`. CXX may name the compiler, and arguments go to it.\n"
        f"# Then run it: {wording.printable(_run_command(dump))}\n"
        f'cd "$(dirname "$0")" && exec "${{CXX:-icpx}}" {flags} {SOURCE} -o repro "$@"\n'
    )


def _evidence(dump: Dump) -> str:
    report = dump.report
    if report.compile_only:
        return "compiled only. Nothing ran, so this says nothing of results."
    kinds = []
    if report.simulated:
        kinds.append(
            "simulated. The real compiler's machine code ran on pyjm's virtual PVC. This has not "
            "been observed on hardware, and says nothing of silicon, rounding, races or speed."
        )
    if not dump.is_native:
        kinds.append(
            "portable. No matrix engine was used: any tiles were pyjm's own sub-group code. This "
            "judges pyjm and the device's compiler, and not DPC++'s joint_matrix."
        )
    if kinds:
        return " Also ".join(kinds)
    device = dump.records[0].device
    if any(record.launches for record in report.cases if record.device == device):
        return "hardware. The device below ran this run's kernels, through its own driver."
    return (
        "the driver alone. No kernel of this run is proven to have run on the device, as with a "
        "null driver. This judges builds and calls, and no results."
    )


def _report(dump: Dump) -> str:
    record, report = dump.records[0], dump.report
    outcome = f"{record.actual_outcome}. {_WHAT_HAPPENED.get(record.stage, '')}".strip()
    expected = report.rules.get(record.rule, "The case passes.")
    if report.compile_only:
        expected = "The kernel builds, and into the instructions that its calls need."
    actual = "\n".join(filter(None, [record.message, *record.cell_map]))
    paragraphs = [
        f"# {record.id}: {record.actual_outcome}",
        f"**Evidence:** {_evidence(dump)}",
        f"**Rule:** `{record.rule}`" * bool(record.rule),
        f"**Expected:** {expected}",
        f"**Interpretation:** {record.interpretation}" * bool(record.interpretation),
        f"**Actual:** {outcome}",
        _fenced(actual),
        "The map has an `X` for each wrong element." * bool(record.cell_map),
        wording.excuse(record),
        wording.forbidden_messages(record),
        _fenced(record.log),
        "## To reproduce",
        *_how_to_reproduce(dump),
        "## Versions",
        "\n".join(f"- {name}: {value}" for name, value in _versions(dump)),
    ]
    return wording.printable("\n\n".join(filter(None, paragraphs))) + "\n"


def _how_to_reproduce(dump: Dump) -> list[str]:
    program, paragraphs = dump.program, ["The case runs no C++, so it has no program."]
    if program:
        flags = _build_flags(dump, program)
        needs = "DPC++ and pyjm's headers" if any("-I" in it for it in flags) else "only DPC++"
        paragraphs = [
            _fenced(f"icpx {shlex.join(flags)} {SOURCE} -o repro\n{_run_command(dump)}"),
            f"`{SOURCE}` needs {needs}. It exits with 1 after printing what differs, and with 2 if "
            "SYCL throws. It was written from the case's description, and has not been run. "
            + " ".join(_caveats(dump, program)),
        ]
    return [
        *(text.strip() for text in paragraphs),
        *(_about_binaries(dump, dump.binaries) if dump.binaries else ()),
        "With pyjm, this runs the case itself:",
        _fenced(dump.records[0].reproduce),
    ]


def _about_binaries(dump: Dump, binaries: Binaries) -> list[str]:
    if not binaries.spirv:
        return [f"There is no SPIR-V and no listing: {binaries.why_missing}."]
    spirv = f"`{SPIRV}` is the SPIR-V of the case's own kernel, which ends by proving that it ran."
    listing = f"`{LISTING}` is what {binaries.compiler} makes of it."
    if not binaries.listing:
        listing = f"There is no listing: {binaries.why_missing}."
    paragraphs = [f"{spirv} {listing}"]
    profile = profile_named(dump.report.arch)
    if dump.is_native and profile.family == Family.XMX:
        command = f"ocloc compile -spirv_input -file {SPIRV} -device {ocloc.device_name(profile)}"
        paragraphs[0] += " This builds it with no GPU:"
        paragraphs.append(_fenced(" ".join([*_variables(dump.report), command])))
    return paragraphs + [_fenced(binaries.log)] * (dump.records[0].stage != "build")


def _versions(dump: Dump) -> list[tuple[str, str]]:
    report = dump.report
    outcomes = {record.device: record.actual_outcome for record in dump.records}
    devices = [
        ("Device", f"{it.name} ({it.id}), driver {it.driver}: {outcomes[it.id]}")
        for it in report.devices
        if it.id in outcomes
    ]
    if report.compile_only:
        devices = [("Compiler", device.driver) for device in report.devices]
    return [*devices, ("Profile", report.arch), *report.versions.items()]


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}" if text else ""
