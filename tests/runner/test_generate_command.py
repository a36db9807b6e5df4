"""`pyjm conform` on generated programs: --generate, and the shrinking of what fails."""

import itertools
import json
import os
import shutil
import subprocess
import sys

import mutation
import pytest
from mutation_faults import Fault
from tools_needed import require_compiler

from pyjm._compiler.isa.build import machine_code
from pyjm._compiler.translation import translate
from pyjm.conformance.generator.variants import Variant, variant_named
from pyjm.conformance.oracle.combinations import ENGINES
from pyjm.conformance.oracle.program_faults import risks_a_known_fault
from pyjm.conformance.oracle.programs import Copy
from pyjm.conformance.plugin.builds import source_of
from pyjm.conformance.sweeps.programs import case_of

PVC = ENGINES["pvc"]
COPY = "dest.values[slot] = convert<value>(source.values[slot]);"


def conform(folder, *arguments, **variables):
    command = [sys.executable, "-m", "pyjm", "conform", "--device", "cpu", "--arch", "pvc"]
    command += ["--backend", "portable", "-n", "1", "--json", "report.json", *arguments]
    inherited = {name: value for name, value in os.environ.items() if "XDIST" not in name}
    return subprocess.run(
        command, cwd=folder, env=inherited | variables, capture_output=True, text=True
    )


def report_in(folder):
    return json.loads((folder / "report.json").read_text())


@pytest.mark.parametrize(
    ("flags", "words"),
    [(["5", "-k", "load"], "does not go with -k"), (["inf"], "a time at which to stop")],
)
def test_what_generate_cannot_do_is_refused(tmp_path, flags, words):
    run = conform(tmp_path, "--generate", *flags)
    assert (run.returncode, words in " ".join(run.stderr.split())) == (2, True)


@pytest.mark.slow
@pytest.mark.device
def test_generate_runs_the_programs_of_its_seed_in_one_report(tmp_path):
    run = conform(tmp_path, "--generate", "40", "--seed", "3")
    assert run.returncode == 0, run.stdout + run.stderr
    report = report_in(tmp_path)
    assert (report["generate"], report["finished"]) == (40, True)
    variants = (Variant(PVC, number) for number in itertools.count(3_000_001_000))
    ids = (it.id for it in variants if not risks_a_known_fault(it.program))
    assert [case["id"] for case in report["cases"]] == [*itertools.islice(ids, report["planned"])]
    assert report["counts"] == {"pass": report["planned"]}


@pytest.mark.device
@pytest.mark.parametrize(
    ("outcome", "planted"),
    [
        ("fail", "dest.values[slot] = convert<value>(77);"),
        pytest.param(
            "crash",
            f"*reinterpret_cast<volatile int *>(std::uintptr_t(slot * 4 + 64)) = 1; {COPY}",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_failure_is_shrunk_shown_and_dumped(tmp_path, outcome, planted):
    """Program 25 is in no way special, except that it is short and copies a tile."""
    fault = Fault("copy", "backend/portable/elementwise.hpp", COPY, planted, "")
    mutant = shutil.copytree(mutation.SYCL_SRC, tmp_path / "sycl_src")
    fault.path(mutant).write_text(mutation.mutated_text(fault))
    run = conform(tmp_path, "--case", "generated.25", "--dump", "dumps", PYJM_SYCL_SRC=str(mutant))
    assert run.returncode == 1, run.stdout + run.stderr

    (record,) = report_in(tmp_path)["cases"]
    assert (record["outcome"], record["reproduce"].split()[-1]) == (outcome, "generated.25")
    calls = variant_named(PVC, record["shrunk_to"]).program.calls
    assert [isinstance(call, Copy) for call in calls] == [False, True, False]
    assert "Shrunk from 20 calls to 3" in record["message"]
    reproducer = (tmp_path / "dumps/generated.25/repro.cpp").read_text()
    for text in (record["message"], reproducer):
        assert (text.count("joint_matrix_copy("), text.count("joint_matrix_mad(")) == (1, 0)


@pytest.mark.slow
def test_a_program_of_the_full_level_spills():
    require_compiler("pvc")
    kernel = case_of(Variant(PVC, 27)).kernel
    spirv = translate(source_of([kernel], "pvc", "native"))[kernel.name]
    assert machine_code(spirv, "pvc")[kernel.name].spill_bytes > 0
