"""Faults are planted in the results of the real catalogue, and the grouping has to name them."""

import random
from dataclasses import replace
from functools import cache

import pytest
from rich.console import Console
from sample_reports import CPU, RELEASE_0_1, report_of

from pyjm.conformance.reports.causes import failure_groups
from pyjm.conformance.reports.html_page import report_html
from pyjm.conformance.reports.json_format import read_report
from pyjm.conformance.reports.model import Record
from pyjm.conformance.reports.terminal import print_summary

pytestmark = pytest.mark.device
WRONG = {"outcome": "fail", "stage": "result", "message": "3 of 128 elements are wrong"}
KNOWN_FAULT = WRONG | {"message": "Known compiler fault [single-row-overrun]: 16 are wrong"}


@cache
def passes(level):
    from pyjm.conformance.plugin.catalogue import suite

    return [
        Record(case.id, CPU, "pass", case.rule, *case.cell) for case in suite("pvc", level).cases
    ]


def run_with(*faults, level="full", how=WRONG):
    """A fault is a function that gets the set of an ID's parts."""
    cases = [
        replace(record, **how) if any(hit(set(record.id.split("."))) for hit in faults) else record
        for record in passes(level)
    ]
    return report_of({}, cases=tuple(cases), planned=len(cases))


def narrow_checked_fill(parts):
    return {"fill", "checked"} <= parts and bool(parts & {"bf16", "fp16", "int8", "uint8"})


def packed_local_load(parts):
    return {"load", "packed", "local"} <= parts


def seven_rows_at_32_lanes(parts):
    return {"store", "7x16", "sg32"} <= parts


@pytest.mark.parametrize(
    ("fault", "traits"),
    [
        (narrow_checked_fill, "checked fill, 8- and 16-bit types"),
        (packed_local_load, "load, packed, local memory"),
        (seven_rows_at_32_lanes, "store, shape 7x16, sub-group size 32"),
        (
            lambda parts: {"store", "col_major"} <= parts,
            "store (in clipping, fallback and store), col_major",
        ),
        (lambda parts: "past_4g" in parts, "load and store, variant past_4g"),
        (lambda parts: {"scan", "joint", "minimum"} <= parts, "scan, minimum, rule joint-scan"),
    ],
)
def test_one_fault_is_one_group_that_names_it(fault, traits):
    (group,) = failure_groups(run_with(fault))
    assert group.heading == f"all {len(group.records):,}: {traits}"


def test_faults_with_one_symptom_are_told_apart():
    faults = narrow_checked_fill, packed_local_load, seven_rows_at_32_lanes
    alone = {failure_groups(run_with(fault))[0].heading for fault in faults}
    assert {group.heading for group in failure_groups(run_with(*faults))} == alone


def test_the_simplest_case_comes_first():
    (group,) = failure_groups(run_with(lambda parts: {"load", "tf32", "a"} <= parts))
    assert group.records[0].id == "load.a.tf32.1x8.row_major.regular.global.sg16.padded"


def test_an_operands_trait_is_named_whatever_else_the_id_has():
    (group,) = failure_groups(run_with(lambda parts: "c_local" in parts))
    assert group.heading == f"all {len(group.records)}: interactions, c_local"


def test_a_known_fault_in_unlike_modules_is_described_for_each():
    faults = (
        lambda parts: {"store", "1x16", "local", "sg32"} <= parts,
        lambda parts: {"interactions", "sg32", "d_local"} <= parts,
    )
    (group,) = failure_groups(run_with(*faults, how=KNOWN_FAULT))
    assert group.heading == (
        f"all {len(group.records)}: store, shape 1x16, local memory; "
        "or interactions, sub-group size 32, d_local"
    )


def test_a_single_call_is_simpler_than_a_generated_program():
    faults = (lambda parts: "generated" in parts), seven_rows_at_32_lanes
    (group,) = failure_groups(run_with(*faults, how=KNOWN_FAULT))
    assert group.records[0].module == "store"
    assert group.records[-1].module == "generated"


def test_passes_that_share_the_traits_are_counted():
    report = run_with(narrow_checked_fill)
    lucky = report.failures()[::10]
    cases = [replace(it, outcome="pass") if it in lucky else it for it in report.cases]
    (group,) = failure_groups(replace(report, cases=tuple(cases)))
    assert 0 < group.passes <= len(lucky)
    assert group.heading.startswith(f"{len(group.records)} of {len(group.records) + group.passes}:")


def test_one_bad_device_is_named():
    good = passes("quick")
    bad = [replace(it, device="gpu:3", **WRONG if it.module == "mad" else {}) for it in good]
    (group,) = failure_groups(report_of({}, cases=(*good, *bad)))
    assert group.traits == "mad, on gpu:3"


def test_random_failures_stay_few_groups_and_none_is_lost():
    rng = random.Random(0)
    report = run_with(lambda parts: rng.random() < 0.2, level="quick")
    groups = failure_groups(report)
    assert len(groups) <= 6 * len({it.module for it in report.cases})
    assert sorted(it.id for group in groups for it in group.records) == sorted(
        it.id for it in report.failures()
    )


def test_a_compilers_error_is_the_cause_whichever_kernel_it_names():
    def refused(case_id, complaint):
        log = f"error: in kernel '{case_id}': {complaint}"
        return Record(case_id, CPU, "fail", message="build failure", log=log, stage="build")

    cases = [refused(f"load.{n}", f"no matrix of {n} rows") for n in (3, 5)]
    cases.append(refused("store.a", "out of registers"))
    assert [group.symptom for group in failure_groups(report_of({}, cases=tuple(cases)))] == [
        "the build failed: no matrix of … rows",
        "the build failed: out of registers",
    ]


def test_a_compilers_crash_is_told_as_it_is():
    log = "ocloc crashed (Segmentation fault).\nzeModuleCreate failed with error 0x70000004"
    crashed = Record("generated.26", CPU, "fail", message="build failure", log=log, stage="build")
    (group,) = failure_groups(report_of({}, cases=(crashed,)))
    assert group.symptom == "the build failed: ocloc crashed (Segmentation fault)"


@pytest.mark.parametrize(
    ("whole", "shrunk", "symptom"),
    [
        ("", "", "wrong result"),
        ("Possible compiler fault [a]: ", "", "possible compiler fault a"),
        ("", "Known compiler fault [a, b]: ", "known compiler fault b"),
        ("Possible compiler fault [a]: ", "Known compiler fault [b]: ", "known compiler fault b"),
    ],
)
def test_a_generated_program_is_grouped_by_its_surest_fault(whole, shrunk, symptom):
    message = f"{whole}9 are wrong\nShrunk from 40 calls to 2\nThat gives: {shrunk}1 is wrong"
    failed, passed = (
        Record(f"generated.{number}", CPU, "pass", "composition", "generated: programs", column)
        for number, column in ((1001, "sg32"), (1002, "sg16"))
    )
    failed = replace(failed, **WRONG | {"message": message})
    (group,) = failure_groups(report_of({}, cases=(failed, passed)))
    assert (group.symptom, group.traits) == (symptom, "generated, sub-group size 32")


def test_the_summary_and_the_page_show_the_groups_and_count_each_rule():
    report = run_with(narrow_checked_fill, level="quick")
    console = Console(record=True, soft_wrap=True)
    print_summary(console, report)
    summary, page = console.export_text(), report_html(report)
    (group,) = failure_groups(report)
    for text in (summary, page):
        assert group.heading in text
        assert group.records[0].id in text
    assert summary.count("\nFAIL ") == 1
    assert f"Rule fill-checked       {len(group.records)} fail, " in summary
    assert "round-to-tf32 7/7" in summary
    assert '>round-to-tf32</code> <span class="badge pass">7 pass' in page


@pytest.mark.parametrize("name", ["shard-1.json", "compile-only.json"])
def test_reports_of_release_0_1_can_be_grouped(name):
    report = read_report(RELEASE_0_1 / name)
    failed = tuple(replace(it, outcome="fail", excuse=None) for it in report.cases)
    groups = failure_groups(replace(report, cases=failed))
    assert sum(len(group.records) for group in groups) == len(failed)
