"""The report as JUnit XML: a test suite for each device."""

from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from . import wording
from .model import Record, Report

_TAGS = {
    "fail": "failure",
    "crash": "error",
    "timeout": "error",
    "unsupported": "skipped",
    "xfail": "skipped",
}


def report_junit(report: Report) -> str:
    root = Element("testsuites", name="pyjm conform")
    for device in dict.fromkeys(record.device for record in report.cases):
        _add_suite(root, report, device, [case for case in report.cases if case.device == device])
    objection = report.objection()
    if objection and not (report.finished and report.failures()):
        # Else a CI server that reads only this file would show an empty or broken run as green.
        _add_suite(root, report, "run", [Record("run.complete", "", "crash", message=objection)])
    _count(root, sum(record.seconds for record in report.cases))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _add_suite(root: Element, report: Report, name: str, records: Sequence[Record]) -> None:
    suite = SubElement(root, "testsuite", name=wording.printable(name))
    properties = SubElement(suite, "properties")
    facts = [*wording.facts(report), ("Scope", wording.scope(report)), *report.versions.items()]
    for label, value in facts:
        attributes = {"name": wording.printable(label), "value": wording.printable(value)}
        SubElement(properties, "property", attributes)
    tags = _TAGS | {"xfail": "failure"} if report.strict else _TAGS
    for record in records:
        group = f"{record.device}.{record.module}" if len(report.devices) > 1 else record.module
        case = SubElement(suite, "testcase", classname=wording.printable(group))
        case.attrib |= {"name": wording.printable(record.id), "time": f"{record.seconds:.4f}"}
        if tag := tags.get(record.outcome):
            message = wording.printable(record.message.partition("\n")[0])
            detail = SubElement(case, tag, type=record.outcome, message=message)
            detail.text = wording.explanation(record)
        elif note := wording.forbidden_messages(record):
            SubElement(case, "system-out").text = wording.printable(note)
        if record.log:
            SubElement(case, "system-err").text = wording.printable(record.log)
    _count(suite, sum(record.seconds for record in records))


def _count(element: Element, seconds: float) -> None:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for attribute, tag in tags.items():
        element.set(attribute, str(sum(1 for _ in element.iter(tag))))
    element.set("time", f"{seconds:.3f}")
