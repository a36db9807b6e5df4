"""`pyjm conform --rerun`: an earlier report gives the cases, and the flags that are left out."""

import argparse
from pathlib import Path

from ..reports.expectations import wildcard_pattern
from ..reports.json_format import read_report
from ..reports.model import FAILURES


def with_flags_of_the_report(args: argparse.Namespace) -> argparse.Namespace:
    """An xfail is run again too, since a new driver may have mended it."""
    report = read_report(args.rerun)
    records = [record for record in report.cases if record.outcome in (*FAILURES, "xfail")]
    if args.case:
        patterns = [wildcard_pattern(pattern.strip()) for pattern in args.case]
        records = [it for it in records if any(pattern.fullmatch(it.id) for pattern in patterns)]
    if not records:
        among = " among those that --case names" if args.case else ""
        advice = "" if report.finished else " That run is unfinished: continue it with --resume."
        raise ValueError(
            f"{args.rerun} has no failure and no xfail{among}, so there is nothing to "
            f"rerun.{advice}"
        )

    inherited: dict[str, object] = {
        "files": list(map(Path, report.files)),
        "arch": report.arch,
        "level": report.level or None,
        "seed": report.seed,
        "strict": report.strict,
        "load_store_opt": None if report.load_store_opt is None else str(report.load_store_opt),
    }
    if report.compile_only:
        inherited["compile_only"] = True
    elif not (args.device or args.compile_only):  # another device may need another back end
        inherited["device"] = sorted({record.device for record in records})
        inherited["backend"] = report.backend
    given = {name: value for name, value in vars(args).items() if not _is_unset(value)}
    case_ids = list(dict.fromkeys(record.id for record in records))
    return argparse.Namespace(**vars(args) | inherited | given | {"case": case_ids})


def _is_unset(value: object) -> bool:
    return value is None or value is False or value == []
