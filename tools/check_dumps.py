"""Holds dumped reproducers against the suite: `make check-dumps`.

It runs a seeded sample of the cases on the virtual PVC with --dump-all. It then builds each
repro.cpp by its own build.sh, runs it there too, and requires the suite's verdict.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice, zip_longest
from pathlib import Path

from pyjm._compiler.executables import find_program
from pyjm.conformance.plugin.catalogue import module_of, suite
from pyjm.conformance.reports.expectations import read_expectations, wildcard_pattern
from pyjm.conformance.reports.json_format import read_report
from pyjm.conformance.reports.model import FAILURES, Record
from pyjm.conformance.specifications import RESTRICTIONS

KNOWN_FAULTS = Path(__file__).resolve().parents[1] / "conformance/expectations/virtual-pvc.txt"
SIMULATE = [sys.executable, "-m", "pyjm", "simulate", "--"]
# icpx 2025.3 and the suite's DPC++ 2026 give the graphics compiler different code for these, and
# only one of the two meets its fault. docs/bug-reports.md lists them.
DEPEND_ON_THE_RELEASE = re.compile(
    r"sequences\.(\w+\.32x64\.sg16\.mad\w+|bf16\.32x64\.sg16\.fill_in_branch"
    r"|fp16\.1x16\.sg16\.fill_in_skipped_branch)"
)


def sample(count: int, seed: int) -> list[str]:
    """One case in turn from each known fault, each ambiguity, and each rule of each module."""
    faults = [(wildcard_pattern(it.pattern), it.reason) for it in read_expectations(KNOWN_FAULTS)]
    groups: dict[object, list[str]] = defaultdict(list)
    catalogue = suite("pvc", "full")
    tests = catalogue.test_by_case_id
    for case in catalogue.cases:
        if DEPEND_ON_THE_RELEASE.fullmatch(case.id):
            continue
        if case.kernel or case.id == "combinations.device":
            fault = next((name for pattern, name in faults if pattern.fullmatch(case.id)), None)
            # Several modules test each restriction, so those would otherwise fill the sample.
            is_restriction = tests[case.id].section in (RESTRICTIONS, None)
            rule = "restriction" if is_restriction else case.rule
            kind = module_of(case), case.interpretation or rule, case.kernel is None
            groups[fault or kind].append(case.id)
    rng = random.Random(seed)
    drawn = [rng.sample(ids, min(count, len(ids))) for ids in groups.values()]
    rng.shuffle(drawn)
    return list(islice(filter(None, chain.from_iterable(zip_longest(*drawn))), count))


def dump(case_ids: Sequence[str], folder: Path, level: str = "full", jobs: int = 1) -> list[Record]:
    """The suite's results, for the cases that the device supports."""
    report = folder / "report.json"
    command = [sys.executable, "-m", "pyjm", "conform", "--backend", "native", "--arch", "pvc"]
    command += ["--level", level, "-n", str(jobs), "--json", str(report)]
    command += ["--dump", str(folder), "--dump-all", *(f"--case={each}" for each in case_ids)]
    run = subprocess.run([*SIMULATE, *command], capture_output=True, text=True, check=False)
    if "Dumped" not in run.stderr:
        raise RuntimeError(f"the suite dumped nothing:\n{run.stdout}{run.stderr}")
    return [record for record in read_report(report).cases if record.outcome != "unsupported"]


def build_and_run(folder: Path) -> subprocess.CompletedProcess[str]:
    """Raises CalledProcessError if the program does not build."""
    icpx = Path(find_program("icpx", "PYJM_CXX", "`make tools` fetches it.")).resolve()
    # The CPU driver that `import pyjm` has named belongs to another release of the runtime.
    variables = {name: value for name, value in os.environ.items() if name != "OCL_ICD_FILENAMES"}
    variables["CXX"] = str(icpx)
    build = ["sh", str(folder / "build.sh"), f"-Wl,-rpath,{icpx.parents[1]}/lib"]
    subprocess.run(build, env=variables, capture_output=True, text=True, check=True)
    run = [*SIMULATE, str(folder / "repro")]
    return subprocess.run(run, env=variables, capture_output=True, text=True, check=False)


def disagreement(record: Record, folder: Path) -> str | None:
    """How the case's reproducer departs from its result, if it does."""
    try:
        run = build_and_run(folder / record.id)
    except subprocess.CalledProcessError as error:
        return None if record.stage == "source" else f"it does not build:\n{error.stderr}"
    if has_same_verdict(record, run):
        return None
    return f"it exits with {run.returncode}:\n{run.stdout}{run.stderr}"


def has_same_verdict(record: Record, run: subprocess.CompletedProcess[str]) -> bool:
    has_compared = run.stdout.endswith(" wrong\n")
    if record.actual_outcome not in FAILURES:
        return run.returncode == 0 and has_compared
    if record.stage == "result":
        return run.returncode == 1 and has_compared
    # The compiler names the kernel before its complaint, and that name differs.
    errors = [line for line in record.log.splitlines() if line.startswith("error")]
    complaints = [line.rpartition("': ")[2] for line in errors]
    return run.returncode != 0 and not has_compared and all(it in run.stdout for it in complaints)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="ID", help="check these, and no sample")
    parser.add_argument("--count", type=int, default=110, help="of the sample (default 110)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the dumps in this folder")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        folder = (args.keep or Path(scratch)).absolute()
        records = dump(args.cases or sample(args.count, args.seed), folder, jobs=args.jobs)
        differing = 0
        for record, how in zip(
            records, pool.map(lambda record: disagreement(record, folder), records), strict=True
        ):
            verdict = f"DIFFERS, as {how}" if how else "agrees"
            print(f"{record.id}: {record.actual_outcome}; the reproducer {verdict}", flush=True)
            differing += bool(how)
    failing = sum(record.actual_outcome in FAILURES for record in records)
    modules = len({record.module for record in records})
    print(f"{len(records)} cases of {modules} modules, {failing} failing: {differing} differ.")
    return 1 if differing or not records else 0


if __name__ == "__main__":
    sys.exit(main())
