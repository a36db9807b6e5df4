import pytest
from sample_reports import CPU, FIXTURES, RELEASE_0_1, resaved

from pyjm.conformance.reports.expectations import Expectation, Expectations, read_expectations
from pyjm.conformance.reports.json_format import read_report
from pyjm.conformance.reports.model import Record

VERSION_1 = FIXTURES / "expectations-v1.txt"
STORE = "store.a.bf16.8x16.row_major.offset.global.sg16.both"


def meaning(path):
    return [(line.pattern, line.outcomes, line.reason) for line in read_expectations(path)]


def test_a_version_1_file_opens():
    """This file is never changed: every release must read it."""
    assert meaning(VERSION_1) == [
        (STORE, ("fail", "crash", "timeout"), "stores one row too many"),
        ("mad.tf32.*", ("crash", "timeout"), "the compiler aborts"),
        ("load.b.*.packed.*.sg3?.*", ("fail", "crash", "timeout"), ""),
    ]


def test_a_file_that_release_0_1_used_excuses_what_it_did():
    expectations = Expectations(read_expectations(RELEASE_0_1 / "expectations.txt"))
    records = read_report(RELEASE_0_1 / "shard-1.json").cases
    assert any(record.excuse for record in records)
    assert tuple(map(expectations.apply, records)) == records


def test_it_reads_the_same_however_it_was_saved(tmp_path):
    for data in resaved(VERSION_1.read_text()):
        (tmp_path / "known.txt").write_bytes(data)
        assert meaning(tmp_path / "known.txt") == meaning(VERSION_1)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"# format 2\n", "newer expectations file"),
        (b"load.*\nstore.\x00\x00", "damaged.*line 2"),
        (b"load.\xe9", "damaged.*UTF-8"),
        (b'{"format": 1}', "not an expectations file"),
        (b"load.* driver bug", "line 1: 'driver' is not fail, crash or timeout.*`#`"),
    ],
)
def test_a_damaged_or_newer_file_is_named_as_such(tmp_path, content, complaint):
    (tmp_path / "known.txt").write_bytes(content)
    with pytest.raises(ValueError, match=complaint):
        read_expectations(tmp_path / "known.txt")


@pytest.mark.parametrize(
    ("case", "outcome", "expected"),
    [
        (STORE, "fail", "xfail"),
        (STORE.upper(), "pass", "xpass"),
        (STORE, "unsupported", "unsupported"),
        (STORE + "_ends", "fail", "fail"),
        ("mad.tf32.8x16x8", "crash", "xfail"),
        ("mad.tf32.8x16x8", "fail", "fail"),
        ("madXtf32.8x16x8", "crash", "crash"),
        ("load.b.int8.32x16.packed.offset.global.sg32.both", "timeout", "xfail"),
        ("load.b.int8.32x16.packed.offset.global.sg16.both", "timeout", "timeout"),
    ],
)
def test_a_line_excuses_just_its_cases_and_outcomes(case, outcome, expected):
    excused = Expectations(read_expectations(VERSION_1)).apply(Record(case, CPU, outcome))
    assert excused.outcome == expected
    assert Expectations().apply(excused).outcome == outcome  # as on --resume without the file


def test_a_pattern_is_stale_only_when_none_of_its_cases_fails():
    patterns = ["half.*", "all.*", "unselected", "gone", "absent.*"]
    expectations = Expectations([Expectation(*line) for line in enumerate(patterns)])
    outcomes = {"half.1": "pass", "half.2": "fail", "all.1": "pass", "absent.1": "unsupported"}
    records = [expectations.apply(Record(case, CPU, outcomes[case])) for case in outcomes]
    stale = expectations.stale(records, lambda: [*outcomes, "unselected"])
    assert [line.pattern for line in stale] == ["all.*", "gone"]
