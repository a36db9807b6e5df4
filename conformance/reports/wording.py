"""The sentences that the terminal, the HTML page and JUnit XML share."""

import re

from pyjm._devices.backends import PORTABLE
from pyjm._wording import counted

from .model import Record, Report

# What XML 1.0 forbids, and what would let a driver's log steer a terminal.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_OVERLOADS = {"native": "the compiler's own (native)", "emulated": "pyjm's (emulated)"}


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:.1f} min"


def _is_portable(report: Report) -> bool:
    """A report is data, and may name a back end that this release does not have."""
    return report.backend == PORTABLE.name


def facts(report: Report) -> list[tuple[str, str]]:
    """What ran where, as labelled lines."""
    lines = [
        ("Device", f"{device.name} ({device.id}, driver {device.driver})")
        for device in report.devices
    ]
    if report.compile_only:
        lines = [("Device", "none: kernels are compiled, not run")]
        lines += [("Compiler", device.driver) for device in report.devices]
    lines += [("Profile", report.arch), ("Back end", report.backend)]
    if report.offset_overloads:
        overloads = _OVERLOADS.get(report.offset_overloads, report.offset_overloads)
        lines.append(("Offset overloads", overloads))
    if report.load_store_opt is not None:
        note = " (no effect on the portable back end)" if _is_portable(report) else ""
        lines.append(("Load/store opt", f"{report.load_store_opt}{note}"))
    if report.strict:
        lines.append(("Strict", "no excuse counts, so an xfail fails the run"))
    selection = list(report.files)
    selection += [f"--generate {report.generate:g}"] if report.generate else []
    selection += [f"level {report.level}"] if report.level and not report.generate else []
    selection += [f"-k {report.keyword!r}"] if report.keyword else []
    selection += [f"shard {report.shard}"] if report.shard else []
    planned = counted(report.planned or len(report.cases), "case")
    selection += [planned, counted(report.kernels, "kernel"), f"seed {report.seed}"]
    return [*lines, ("Selection", ", ".join(selection))]


def scope(report: Report) -> str:
    """What the verdict is a verdict on."""
    if report.compile_only:
        return "Nothing ran: these kernels were only compiled, which says nothing of their results."
    if report.simulated:
        judged = "pyjm's portable code" if _is_portable(report) else "the native back end"
        return (
            f"This run was simulated. It judges Intel's graphics compiler and {judged}, and says "
            "nothing of silicon, rounding inside dpas, races or speed."
        )
    if _is_portable(report):
        return "A portable run judges pyjm, not matrix hardware: no matrix engine was used."
    return "A native run judges the device's matrix hardware, its driver and the SYCL compiler."


def verdict(report: Report) -> str:
    return f"{_verdict_word(report)} (simulated)" if report.simulated else _verdict_word(report)


def _verdict_word(report: Report) -> str:
    if not report.finished:
        return "INCOMPLETE"
    if report.objection():
        return "FAILED"
    return "BUILT" if report.compile_only else "PASSED"


def tally(report: Report) -> str:
    counts = {str(outcome): count for outcome, count in report.counts().items()}
    if doubtful := len(report.passes_with_forbidden_messages()):
        clean = counts.pop("pass") - doubtful
        counts = {"pass": clean, "pass with a forbidden 2D message": doubtful} | counts
    parts = [f"{count:,} {outcome}" for outcome, count in counts.items()]
    if report.planned > len(report.cases):
        parts.append(f"{report.planned - len(report.cases):,} not run")
    return ", ".join(parts) or "no results"


def excuse(record: Record) -> str:
    if not record.excuse:
        return ""
    source = {
        "gap": "Known compiler gap",
        "known_fault": "Known driver fault",
        "interpretation": "Rests on a reading of the specification",
        "expectations": "In the expectations file",
    }
    return f"{source[record.excuse.kind]}: {record.excuse.reason}"


def forbidden_messages(record: Record) -> str:
    rules = "; ".join(record.broken_2d_rules)
    return f"It sent a 2D message that Intel's extensions forbid: {rules}" if rules else ""


def explanation(record: Record) -> str:
    """All that is known of a result that is not a plain success, except its log."""
    parts = [record.message, *record.cell_map, excuse(record), forbidden_messages(record)]
    parts += [f"Rule: {record.rule}"] if record.rule else []
    parts += [f"Reproduce: {record.reproduce}"] if record.reproduce else []
    return printable("\n".join(filter(None, parts)))
