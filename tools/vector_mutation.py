"""Shows that the tests catch faults planted, one at a time, in a copy of the vector route.

A fault is caught when its test fails or crashes, and that test passes on the original headers.
A fault that does not compile is not caught.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from mutation import SYCL_SRC, mutated_text
from mutation_faults import Fault

TESTS = SYCL_SRC.parent / "tests/matmul/test_vector_products.py"
_SECONDS_FOR_A_TEST = 600


def _in(header: str, *faults: tuple[str, str, str, str]) -> list[Fault]:
    """The last item of each names the test that must catch it."""
    return [
        Fault(name, f"matmul/vector/{header}", old, new, test, "kernels")
        for name, old, new, test in faults
    ]


_EDGES = "test_nothing_outside_an_array_is_touched"
_FMA = f"{_EDGES}[avx2.vfmadd231ps-bfloat16-bfloat16]"
_VNNI = f"{_EDGES}[avx512.vpdpbusd-int8-int8]"
_SHARED_ROWS = "test_sequences_whose_rows_of_a_share_their_memory[2-C-avx2.vpmaddwd]"

# fmt: off
FAULTS = [
    *_in(
        "operand.hpp",
        ("vector-read-past-the-depth", "word_end * per_word <= depth;",
         "word_end * per_word <= depth + 1;", _FMA),
        ("packed-rows-read-as-plain", "return {by_lines.base, per_word, step, 1, lines, depth};",
         "return {by_lines.base, 1, step, 1, lines, depth};", _FMA),
    ),
    *_in(
        "instructions.hpp",
        ("tiny-values-not-noticed", "seen_ |= is_nonzero & ~is_safe;", "",
         "test_values_that_vdpbf16ps_would_flush_take_the_fma_route"),
        ("signed-bytes-taken-as-unsigned", "if constexpr (std::is_unsigned_v<T>) return (which",
         "if constexpr (true) return (which", f"{_EDGES}[avx2.vpmaddwd-int8-int8]"),
    ),
    *_in(
        "staging.hpp",
        ("flip-not-undone", "store(first_sums(col), -excess);", "store(first_sums(col), 0);",
         _VNNI),
        ("square-of-b-not-transposed", "transpose(square); PYJM_UNROLLED", "PYJM_UNROLLED", _FMA),
    ),
    *_in(
        "dense.hpp",
        ("vector-chunks-do-not-add-up", "const bool continues = first_word > 0;",
         "const bool continues = false;", _FMA),
        ("panel-ends-within-a-pass", "divide_up(a.word_count(), pass_words) * pass_words",
         "a.word_count()", "test_a_pass_of_several_words_adds_nothing_past_the_end_of_k"),
        ("dropped-tile-not-written", "if (is_last) result.write_dropped(tile);", "", _FMA),
    ),
    *_in(
        "epilogue.hpp",
        ("scales-taken-as-contiguous", "load_strided(scale, scales_.col_stride)",
         "load_strided(scale, 1)", _FMA),
    ),
    *_in(
        "skinny.hpp",
        ("staged-a-kept-for-another-depth", " && own.staged_a_depth == at.depth;", ";",
         _SHARED_ROWS),
    ),
    *_in(
        "skinny_by_columns.hpp",
        ("column-past-the-last-is-read", "b.address(smaller(col + c, b.lines - 1), 0);",
         "b.address(col + c, 0);", _FMA),
    ),
]
# fmt: on


def _outcome(tests: set[str], sycl_src: Path) -> str:
    """One of passed, wrong, crashed, hung and broken."""
    command = [sys.executable, "-m", "pytest", "-x", "-q", "--tb=short"]
    try:
        run = subprocess.run(
            [*command, *(f"{TESTS}::{test}" for test in sorted(tests))],
            env=os.environ | {"PYJM_SYCL_SRC": str(sycl_src)},
            cwd=SYCL_SRC.parent,
            capture_output=True,
            text=True,
            timeout=_SECONDS_FOR_A_TEST,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return "hung"
    if run.returncode < 0:
        return "crashed"
    if run.returncode == 1 and "did not build" not in run.stdout:
        return "wrong"
    return "broken" if run.returncode else "passed"


def try_fault(fault: Fault) -> str:
    with tempfile.TemporaryDirectory(prefix="pyjm-mutant-") as folder:
        mutant = Path(shutil.copytree(SYCL_SRC, Path(folder) / "sycl_src"))
        fault.path(mutant).write_text(mutated_text(fault))
        return _outcome({fault.suspects}, mutant)


def main() -> int:
    by_name = {fault.name: fault for fault in FAULTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FAULT", help="default: all of them")
    names = parser.parse_args().names or list(by_name)
    if unknown := [name for name in names if name not in by_name]:
        parser.error(f"no fault is named {unknown[0]}; there are {', '.join(by_name)}")
    if (control := _outcome({by_name[name].suspects for name in names}, SYCL_SRC)) != "passed":
        print(f"Nothing can be shown: with no fault planted, the outcome is {control}.")
        return 1
    caught = 0
    for name in names:
        outcome = try_fault(by_name[name])
        is_caught = outcome in ("wrong", "crashed", "hung")
        caught += is_caught
        print(f"{'caught' if is_caught else 'MISSED'} {name:32} {outcome}", flush=True)
    print(f"{caught} of {len(names)} faults were caught.")
    return int(caught < len(names))


if __name__ == "__main__":
    sys.exit(main())
