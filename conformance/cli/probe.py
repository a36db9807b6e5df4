"""pyjm probe: record what a device does with illegal accesses."""

import argparse

from pyjm._console import plain_console
from pyjm._wording import shown, suggestion

from ..oracle.combinations import ENGINES
from ..plugin import machine
from ..probe.boundaries import RULES
from ..probe.html_page import survey_html
from ..probe.run import ProbeRun
from ..probe.survey import Survey, survey_json
from ..probe.terminal import print_survey
from ..reports.files import is_stream, require_writable, write_atomically
from ..specifications import NAMES_IN_REPORTS
from . import outputs
from .durations import seconds

_NAMES_IN_FINDINGS = {in_reports: name for name, in_reports in NAMES_IN_REPORTS.items()}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "This runs accesses whose behaviour is undefined, and may reset a GPU. It passes no "
        "judgement: the exit status is 0 whatever they do. Only hardware makes it meaningful."
    )
    add = parser.add_argument
    add("--device", help="a filter such as level_zero:gpu:0 (default: a matrix GPU, else the CPU)")
    add(
        "--rule",
        action="append",
        default=[],
        metavar="R",
        help=f"cross only this rule's limit; may be repeated: {', '.join(RULES)}",
    )
    add("--timeout", type=seconds, default=30, metavar="S", help="for an access (default 30)")
    add("--json", type=outputs.file_name, metavar="FILE", help="write every access and its result")
    add("--html", type=outputs.file_name, metavar="FILE", help="write the maps, as one page")


def run(args: argparse.Namespace) -> int:
    rules = list(map(_rule_named, args.rule))
    require_writable([args.json, args.html])
    if args.device and args.device.strip().lower() == "all":
        raise ValueError("a probe runs on one device, not on `all`. Name one from `pyjm devices`.")
    (target,) = machine.choose_targets([args.device] if args.device else [], None, "auto")
    if target.arch not in ENGINES:
        raise ValueError(f"there are no probes for {target.arch}. Name another --device.")
    probe_run = ProbeRun(target, rules, args.timeout)
    plain_console(stderr=True).print(
        f"Probing {machine.describe(target).id} with {probe_run.size:,} accesses."
    )

    def save_draft(draft: Survey) -> None:
        if args.json and not is_stream(args.json):
            write_atomically(args.json, survey_json(draft))

    survey = probe_run.execute(save_draft)
    try:
        for path, render in ((args.json, survey_json), (args.html, survey_html)):
            if path:
                write_atomically(path, render(survey))
    finally:
        to_stderr = any(map(outputs.is_stdout, (args.json, args.html)))
        print_survey(plain_console(stderr=to_stderr), survey)
    if probe_run.signal:
        return 128 + probe_run.signal
    return 0 if survey.finished and survey.evidence != "none" else 1


def _rule_named(text: str) -> str:
    """Takes a rule's name in pyjm's findings, or the one in the suite's reports."""
    name = text.strip().lower().replace("_", "-")
    if (rule := _NAMES_IN_FINDINGS.get(name, name)) not in RULES:
        raise ValueError(
            f"no probe crosses the limit of a rule {shown(text)}.{suggestion(name, RULES)} "
            f"Choices: {', '.join(RULES)}."
        )
    return rule
