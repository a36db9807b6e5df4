"""Shows what generated programs alone make of the faults that are planted in tile operations.

For each fault of the portable back end, it runs some of the full level's programs, and shrinks the
first that fails. It succeeds if they catch half of the faults, and shrink each to ten calls.
"""

import argparse
import math
import os
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

from mutation import SYCL_SRC, mutated_text
from mutation_faults import FAULTS, Fault
from mutation_trial import ARCH

from pyjm.conformance.generator.variants import Variant
from pyjm.conformance.oracle.combinations import ENGINES
from pyjm.conformance.oracle.programs import Access, Apply, ApplyTwo, Fill, Mad, Statement, writes
from pyjm.conformance.plugin.plan import Settings
from pyjm.conformance.reports.model import FAILURES
from pyjm.conformance.runner.shrinking import shrink
from pyjm.conformance.runner.trials import Trials
from pyjm.conformance.sweeps.programs import FULL_NUMBERS
from pyjm.conformance.sweeps.sweep import product_id, tile_id

MOST_CALLS = 10
TILE_FAULTS = [
    fault
    for fault in FAULTS
    if fault.header not in ("rules/access.hpp", "rules/mad_shape.hpp", "scan.hpp")
]
# To save time these are not tried, and count as missed. No program has what they need.
OUT_OF_REACH = {
    "a huge matrix": (
        "offset-in-32-bits stride-in-24-bits row-index-in-16-bits col-index-in-16-bits"
    ),
    "an access that risks clipping": "load-clipped-at-the-stride",
    "a fallback form": "fallback-store-unchecked",
    "a value that is no small whole number": (
        "integers-saturate zero-factors-skipped fill-loses-sign-of-zero copy-through-an-integer "
        "ties-away-from-zero nan-rounded-to-infinity bf16-truncated tf32-loses-a-bit"
    ),
}
_SETTINGS = Settings(ARCH, "portable", "full", case_timeout=120, build_timeout=600)
_PROGRAMS_IN_A_BUILD = 2


def _words_of(call: Statement, sub_group_size: int) -> set[str]:
    """Those that the ID of a case with this call would have."""
    words = [type(call).__name__.lower(), f"sg{sub_group_size}"]
    words += [tile_id(each.tile) for each in writes(call)]
    match call:
        case Access():
            words += [tile_id(call.tile), call.form]
        case Fill():
            words += ["checked" if call.window else "regular"]
        case Apply():
            words += ["coordinates" if call.function == "coordinates" else "one"]
        case ApplyTwo():
            words += ["apply", "two"]
        case Mad():
            words += [product_id(call.product), "_".join(it.name for it in call.product.types[:2])]
    return set(".".join(words).split("."))


def likeliest_first(fault: Fault) -> list[Variant]:
    """By how much one of their calls is like the fault's suspects. This only saves time."""
    wanted = set(re.findall(r"\w+", fault.suspects))

    def rank(variant: Variant) -> tuple[int, int]:
        program = variant.program
        words = (_words_of(call, program.sub_group_size) for call in program.calls)
        return -max(len(wanted & each) for each in words), len(program.calls)

    return sorted((Variant(ENGINES[ARCH], number) for number in FULL_NUMBERS), key=rank)


def smallest_catcher(fault: Fault, original: Path, programs: int) -> Variant | None:
    variants = likeliest_first(fault)[:programs]
    with tempfile.TemporaryDirectory(prefix="pyjm-mutant-") as folder:
        mutant = Path(shutil.copytree(original, Path(folder) / "sycl_src"))
        fault.path(mutant).write_text(mutated_text(fault, original))
        os.environ["PYJM_SYCL_SRC"] = str(mutant)
        with Trials(_SETTINGS, "cpu") as trials:
            for variant, record in trials.run_each(variants, _PROGRAMS_IN_A_BUILD):
                if record.outcome in FAILURES and record.stage in ("result", "run"):
                    return shrink(trials, variant, record, math.inf).variant
    return None


def passes_with_no_fault(variants: list[Variant], original: Path) -> bool:
    os.environ["PYJM_SYCL_SRC"] = str(original)
    with Trials(_SETTINGS, "cpu") as trials:
        for variant, record in trials.run_each(variants, len(variants)):
            if record.outcome != "pass":
                print(f"Nothing is shown: with no fault planted, {variant.id}: {record.message}")
                return False
    return True


def run(faults: list[Fault], original: Path, programs: int) -> bool:
    lacking = {name: need for need, names in OUT_OF_REACH.items() for name in names.split()}
    catchers = []
    for fault in faults:
        if fault.name in lacking:
            print(f"MISSED {fault.name:32} not tried: it needs {lacking[fault.name]}", flush=True)
            continue
        started = time.monotonic()
        catcher = smallest_catcher(fault, original, programs)
        line = f"{fault.name:32} {time.monotonic() - started:5.1f} s"
        if catcher:
            catchers.append(catcher)
            line += f"  {len(catcher.program.calls)} calls  {catcher.id}"
        print("caught" if catcher else "MISSED", line, flush=True)
    if catchers and not passes_with_no_fault(list(dict.fromkeys(catchers)), original):
        return False
    longest = max((len(each.program.calls) for each in catchers), default=0)
    print(f"{len(catchers)} of {len(faults)} faults were caught, in at most {longest} calls.")
    return 2 * len(catchers) >= len(faults) and longest <= MOST_CALLS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FAULT", help="default: all of them")
    parser.add_argument("--programs", type=int, default=4, help="tried on each fault (default 4)")
    args = parser.parse_args()
    by_name = {fault.name: fault for fault in TILE_FAULTS}
    if unknown := [name for name in args.names if name not in by_name]:
        parser.error(f"no fault is named {unknown[0]}; there are {', '.join(by_name)}")
    with tempfile.TemporaryDirectory(prefix="pyjm-mutation-") as folder:
        os.environ["PYJM_CACHE_DIR"] = folder  # a mutant's kernels are of no use afterwards
        original = Path(shutil.copytree(SYCL_SRC, Path(folder) / "sycl_src"))
        faults = [by_name[name] for name in args.names or by_name]
        return 0 if run(faults, original, args.programs) else 1


if __name__ == "__main__":
    sys.exit(main())
