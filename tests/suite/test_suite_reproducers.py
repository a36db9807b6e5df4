"""Every case of the suite can be written as a program. Nothing is compiled here."""

import re
from collections import defaultdict

import numpy as np
import pytest
from check_dumps import KNOWN_FAULTS, sample
from single_cases import cases_by_id, suite

from pyjm.conformance.dump.programs import program_of
from pyjm.conformance.dump.texts import Dump
from pyjm.conformance.plugin.catalogue import module_of
from pyjm.conformance.plugin.plan import Settings
from pyjm.conformance.reports.expectations import read_expectations
from pyjm.conformance.reports.model import Record, Report
from pyjm.conformance.reports.traits import complexity_of, traits_of
from pyjm.conformance.reproducers.literals import literal
from pyjm.conformance.reproducers.marks import reproducer_of

TESTS_PYJMS_HEADERS = ("fallback.", "restrictions.header.", "combinations.header")
OFFSET_LOAD = "load.accumulator.fp32.8x16.col_major.offset.global.sg16.both"


def source_of(case, arch="pvc", level="full", *, has_offset_overloads=False, **result):
    test = suite(arch, level).test_by_case_id[case.id]
    assert reproducer_of(test.function), f"{test} needs @reproduced_by"
    record = Record(case.id, "gpu", "fail" if result else "pass", **result)
    program = program_of(case, test, record, Settings(arch, "native", level))
    return program.source(has_offset_overloads=has_offset_overloads)


@pytest.mark.parametrize(
    ("arch", "level"),
    [
        ("pvc", "quick"),
        *(pytest.param(arch, "full", marks=pytest.mark.slow) for arch in ("pvc", "dg2", "spr")),
    ],
)
def test_every_case_with_a_kernel_has_a_program_for_stock_dpcpp(arch, level):
    for case in suite(arch, level).cases:
        if case.kernel:
            source = source_of(case, arch, level)
            assert "parallel_for" in source, case.id
            assert 'check("' in source, case.id
            assert ("pyjm" in source) == case.id.startswith(TESTS_PYJMS_HEADERS), case.id


def test_every_test_function_describes_its_programs():
    assert all(reproducer_of(function) for function in suite("pvc", "quick").tests)


def test_the_simplest_case_of_each_known_fault_has_a_short_program():
    catalogue = suite("pvc", "full")
    # A generated program is short only once it is shrunk.
    cases = {case.id: case for case in catalogue.cases if module_of(case) != "generated"}
    failures = defaultdict(list)
    for line in read_expectations(KNOWN_FAULTS):
        for case in cases.values():
            if line.matches(case.id):
                failures[line.reason].append(Record(case.id, "gpu", "fail", case.rule, *case.cell))
    assert len(failures) >= 6

    report = Report("pvc", "native", (), rules=catalogue.citations, cases=())
    lengths = {}
    for records in failures.values():
        simplest = min(records, key=lambda record: complexity_of(record, traits_of(record)))
        test = catalogue.test_by_case_id[simplest.id]
        program = program_of(cases[simplest.id], test, simplest, Settings("pvc", "native", "full"))
        source = Dump(report, [simplest], program, None).files()["repro.cpp"]
        lengths[simplest.id] = source.count(b"\n")
    assert {case_id: lines for case_id, lines in lengths.items() if lines >= 80} == {}


def test_the_address_is_computed_only_where_the_compiler_has_no_offset_overloads():
    case = cases_by_id("full")[OFFSET_LOAD]
    with_them, without = (
        " ".join(source_of(case, has_offset_overloads=has).split()) for has in (True, False)
    )
    assert re.search(r"global\(in \+ \d+\), in_row_index, in_col_index, in_stride,", with_them)
    assert re.search(r"global\(in \+ \d+ \+ in_row_index \* in_stride \+ in_col_index\)", without)


def test_a_failure_that_no_interpretation_allows_is_shown_without_the_ambiguity():
    case = cases_by_id("full")[OFFSET_LOAD]
    assert case.interpretation
    assert "in_row_index" in source_of(case)
    assert "in_row_index" not in source_of(case, stage="result")


def test_a_literal_gives_back_its_float():
    bits = np.random.default_rng(0).integers(2**32, size=2000, dtype=np.uint32)
    values = np.append(bits.view(np.float32), np.float32([0, -0.0, 3, -(2**24), 1e30]))
    for value in values[np.isfinite(values)]:
        text = literal(value)
        assert re.fullmatch(r"-?\d+|-?\d+(\.\d+|(\.\d+)?e[-+]\d+)f", text)
        assert np.float32(text.removesuffix("f")).tobytes() == value.tobytes()


def test_the_sample_that_is_checked_has_every_module_and_every_known_fault():
    drawn, cases = sample(110, 0), cases_by_id("full")
    assert len(set(drawn)) == 110
    assert {module_of(cases[each]) for each in drawn} == set(map(module_of, cases.values()))
    lines = read_expectations(KNOWN_FAULTS)
    met = {line.reason for line in lines if any(map(line.matches, drawn))}
    assert met == {line.reason for line in lines}
