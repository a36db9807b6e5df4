import json
import subprocess
import sys
from dataclasses import replace

import pytest
from sample_reports import FIXTURES, RELEASE_0_1, report_of, saved

from pyjm._cli.main import main
from pyjm.conformance.reports.expectations import NO_LONGER_FAILS
from pyjm.conformance.reports.json_format import read_report
from pyjm.conformance.reports.model import Device, Shard, StaleExpectation


@pytest.fixture
def compare(tmp_path):
    return lambda old, new: main(
        ["compare", saved(tmp_path / "old.json", old), saved(tmp_path / "new.json", new)]
    )


@pytest.fixture
def merge(tmp_path):
    def merge(*reports, flags=()):
        paths = [saved(tmp_path / f"{i}.json", report) for i, report in enumerate(reports)]
        return main(["merge", *flags, str(tmp_path / "out.json"), *paths])

    return merge


@pytest.mark.parametrize(
    ("old", "new", "status", "heading"),
    [
        ("pass", "pass", 0, "No outcome changed"),
        *(("pass", new, 1, "Lost passes") for new in ("fail", "crash", "xfail", "unsupported")),
        ("xpass", "xfail", 1, "Lost passes"),
        ("built", "fail", 1, "Lost passes"),
        ("pass", None, 1, "Missing passes"),
        ("fail", "pass", 0, "Fixed"),
        ("pass", "xpass", 0, "Other changes"),
        ("fail", "crash", 0, "Other changes"),
        ("fail", None, 0, "Other missing"),
        (None, "fail", 0, "New cases"),
    ],
)
def test_only_a_lost_or_missing_pass_fails_a_comparison(compare, capsys, old, new, status, heading):
    assert compare(*(report_of({"a.b": one} if one else {}) for one in (old, new))) == status
    output = capsys.readouterr().out
    assert heading in output
    assert (f"a.b: {old or 'absent'} -> {new or 'absent'}" in output) == (old != new)


@pytest.mark.parametrize("change", [{"arch": "bmg"}, {"backend": "native"}, {"compile_only": True}])
def test_runs_that_judge_different_things_are_not_compared(compare, capsys, change):
    assert compare(report_of({"a": "pass"}), report_of({"a": "pass"}, **change)) == 2
    assert "differ in" in capsys.readouterr().err


def test_another_gpu_stands_in_but_a_missing_one_is_missed(compare):
    def on(*devices):
        return report_of({"a": "pass"}, devices)

    assert compare(on("gpu:0"), on("gpu:3")) == 0
    assert compare(on("gpu:0", "gpu:1"), on("gpu:1")) == 1


def shard(index, count=2, outcome="pass", **fields):
    return report_of({f"case.{index}": outcome}, shard=Shard(index, count), **fields)


def test_shards_join_in_any_order(merge, tmp_path):
    assert merge(shard(2, outcome="fail"), shard(1)) == 0
    whole = read_report(tmp_path / "out.json")
    assert [(case.id, case.outcome) for case in whole.cases] == [
        ("case.1", "pass"),
        ("case.2", "fail"),
    ]
    assert (whole.finished, whole.shard, whole.planned) == (True, None, 2)
    assert merge(shard(2, outcome="fail"), shard(1), flags=["--strict"]) == 1
    assert merge(shard(2), shard(1), flags=["--strict"]) == 0


@pytest.mark.parametrize(
    ("shards", "complaint"),
    [
        ([shard(1, 3), shard(3, 3)], "shard 2/3 is missing"),
        ([shard(1), shard(2, finished=False)], "shard 2/2 did not finish"),
    ],
)
def test_an_incomplete_set_never_looks_whole(merge, capsys, tmp_path, shards, complaint):
    assert merge(*shards) == 1
    assert complaint in capsys.readouterr().out
    assert complaint in read_report(tmp_path / "out.json").objection()


@pytest.mark.parametrize(
    ("second", "complaint"),
    [
        (shard(1), "both shard 1/2"),
        (shard(2, 3), "number of shards"),
        (shard(2, seed=1), "--seed (0 and 1)"),
        (shard(2, selection="other"), "selection of cases"),
        (replace(shard(2), devices=(Device("x", "Some device", "2.0"),)), "driver"),
        (replace(shard(2), cases=shard(1).cases), "both hold case.1"),
    ],
)
def test_shards_of_different_runs_are_refused(merge, capsys, tmp_path, second, complaint):
    assert merge(shard(1), second) == 2
    assert complaint in capsys.readouterr().err
    assert not (tmp_path / "out.json").exists()


def test_a_forgotten_output_name_does_not_cost_a_shard(tmp_path):
    assert main(["merge", *(saved(tmp_path / f"{i}.json", shard(i)) for i in (1, 2))]) == 2
    assert read_report(tmp_path / "1.json") == shard(1)


def test_a_pattern_that_another_shard_needs_is_not_stale(merge, tmp_path):
    stale = tuple(StaleExpectation(1, line, NO_LONGER_FAILS) for line in ("case.*", "case.1"))
    merge(shard(1, outcome="xpass", stale_expectations=stale), shard(2, outcome="xfail"))
    assert read_report(tmp_path / "out.json").stale_expectations == stale[1:]


def test_reports_are_read_without_the_sycl_runtime():
    script = (
        "import sys; from pyjm._cli.main import main; import pyjm.conformance.cli.merge;"
        "assert main(['compare', sys.argv[1], sys.argv[1]]) == 0; assert 'dpctl' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, FIXTURES / "report-v1.json"], check=True)


def test_shards_of_release_0_1_join_and_compare(tmp_path):
    whole = tmp_path / "whole.json"
    shards = [str(RELEASE_0_1 / f"shard-{index}.json") for index in (1, 2)]
    assert main(["merge", "--strict", str(whole), *shards]) == 0
    assert read_report(whole).counts() == {"pass": 3, "xpass": 1, "unsupported": 1}
    assert main(["compare", shards[0], str(whole)]) == 0


@pytest.mark.parametrize(
    ("kept", "changes", "removed"),
    [
        (0, {}, ["planned"]),
        (0, {}, ["planned", "selection"]),
        (0, {"planned": 0}, []),
        (1, {}, ["planned"]),
    ],
)
def test_a_shard_that_lost_results_cannot_hide_it(tmp_path, kept, changes, removed):
    shards = [json.loads((RELEASE_0_1 / f"shard-{index}.json").read_text()) for index in (1, 2)]
    shards[1] |= {"cases": shards[1]["cases"][:kept], **changes}
    paths = [tmp_path / "1.json", tmp_path / "2.json"]
    for path, content in zip(paths, shards, strict=True):
        path.write_text(json.dumps({key: content[key] for key in content if key not in removed}))
    assert main(["merge", "--strict", str(tmp_path / "whole.json"), *map(str, paths)]) == 1
    assert not read_report(tmp_path / "whole.json").finished


def test_a_shard_that_was_given_no_case_is_no_fault(merge):
    assert merge(shard(1), report_of({}, shard=Shard(2, 2)), flags=["--strict"]) == 0


def test_shards_of_a_strict_run_join_into_a_strict_one(merge):
    excused = shard(1, outcome="xfail")
    assert merge(excused, shard(2), flags=["--strict"]) == 0
    assert merge(excused, shard(2, strict=True), flags=["--strict"]) == 1
