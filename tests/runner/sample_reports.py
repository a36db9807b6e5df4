"""Small reports for tests to vary."""

from dataclasses import replace
from pathlib import Path

from pyjm.conformance.reports.json_format import report_json
from pyjm.conformance.reports.model import Device, Record, Report

FIXTURES = Path(__file__).with_name("fixtures")
RELEASE_0_1 = FIXTURES / "release-0.1"  # what that release wrote and read; never regenerated
CPU = "opencl:cpu:0"


def report_of(outcomes, devices=(CPU,), **fields):
    """`outcomes` maps each case's ID to its outcome on every device."""
    cases = [Record(case, device, outcomes[case]) for case in outcomes for device in devices]
    described = tuple(Device(device, "Some device", "1.0") for device in devices)
    report = Report("pvc", "portable", described, planned=len(cases), cases=tuple(cases))
    return replace(report, **fields)


def saved(path, report):
    path.write_text(report_json(report))
    return str(path)


def resaved(text):
    """The same text as other editors and systems would save it."""
    spaced = "\n\n" + "".join(f" \t{line}  \n\n" for line in text.splitlines())
    return [
        text.encode("utf-8-sig"),
        text.encode("utf-16"),
        text.replace("\n", "\r\n").encode(),
        text.replace("\n", "\r").encode(),
        text.rstrip().encode(),
        spaced.encode(),
    ]
