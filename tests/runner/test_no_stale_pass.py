"""A command that does not get to run leaves no older pass standing, and loses no results."""

import json
from pathlib import Path

import pytest
from sample_reports import report_of, saved
from toy_runs import conform

from pyjm._cli.main import main
from pyjm.conformance.reports.html_page import report_html
from pyjm.conformance.reports.json_format import read_report
from pyjm.conformance.reports.junit import report_junit

OLD = report_of({"old.case": "pass"})
OUTPUTS = ["--junit", "run.xml", "--html", "run.html"]
CONFORM = ["conform", "--json", "run.json", *OUTPUTS]


@pytest.fixture(autouse=True)
def older_reports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(Path("run.json"), OLD)
    Path("run.xml").write_text(report_junit(OLD))
    Path("run.html").write_text(report_html(OLD))


def status_of(*arguments):
    try:
        return main(arguments)
    except SystemExit as exit:
        return exit.code


@pytest.mark.device
@pytest.mark.parametrize(
    ("command", "status"),
    [
        ([*CONFORM, "--expectations", "missing.txt"], 2),
        ([*CONFORM, "--device", "level_zero:gpo:0"], 1),
        ([*CONFORM, "--device", "level_zero:gpo:0", "--resume"], 1),
        ([*CONFORM, "--device", "cpu", "--resume"], 2),
        ([*CONFORM, "--device", "cpu", "-k", "no_such_word"], 1),
        ([*CONFORM, "--case", "no.such.case"], 2),
        ([*CONFORM, "--shard", "/4"], 2),
        ([*CONFORM, "--levle", "full"], 2),
        (["merge", "run.json", "missing.json", *OUTPUTS], 2),
    ],
    ids=lambda value: " ".join(value[:1] + value[7:]) if isinstance(value, list) else None,
)
def test_older_reports_stop_passing_and_keep_their_results(command, status):
    for _ in range(2):  # the second time must not cost what the first one kept
        assert status_of(*command) == status
        assert json.loads(Path("run.json").read_text())["ok"] is False
        assert read_report(Path("run.json")).cases == OLD.cases
        assert 'errors="1"' in Path("run.xml").read_text()
        assert "PASSED" not in Path("run.html").read_text()
        assert Path("run.xml.previous").read_text() == report_junit(OLD)
        assert Path("run.html.previous").read_text() == report_html(OLD)


@pytest.mark.device
@pytest.mark.parametrize("flags", [["--help"], ["--list", "--level", "ful"], ["--list", "--levle"]])
def test_a_command_that_would_write_no_report_withdraws_none(flags):
    status_of(*CONFORM, *flags)
    assert read_report(Path("run.json")) == OLD


@pytest.mark.device
def test_bad_input_leaves_a_file_that_is_no_report_alone():
    Path("run.json").write_text("my notes")
    assert status_of(*CONFORM, "--expectations", "missing.txt") == 2
    assert Path("run.json").read_text() == "my notes"


def test_a_merge_that_would_overwrite_an_input_leaves_the_input_alone():
    saved(Path("input.json"), OLD)
    assert status_of("merge", "run.json", "input.json", "--html", "input.json") == 2
    assert not read_report(Path("run.json")).finished
    assert status_of("merge", "input.json", "input.json") == 2
    assert read_report(Path("input.json")) == OLD


def test_a_report_of_a_later_release_is_kept_as_a_copy():
    later = '{"format": 2, "ok": true}'
    Path("run.json").write_text(later)
    assert status_of("merge", "run.json", "missing.json") == 2
    assert not read_report(Path("run.json")).finished
    assert Path("run.json.previous").read_text() == later


@pytest.mark.device
@pytest.mark.parametrize("variable", ["CL_CONFIG_USE_VECTORIZER", "NEOReadDebugKeys"])
def test_resume_refuses_other_driver_variables_and_then_takes_the_right_ones(tmp_path, variable):
    first = conform(tmp_path, "-k", "plain", **{variable: "1"})
    assert first.report["environment"][variable] == "1"
    refused = conform(tmp_path, "-k", "plain", "--resume")
    assert (refused.status, refused.report["ok"]) == (2, False)
    assert f"differ in {variable}" in refused.output
    resumed = conform(tmp_path, "-k", "plain", "--resume", **{variable: "1"})
    assert (resumed.status, resumed.report["ok"]) == (0, True)
    assert len((tmp_path / "ran.txt").read_text().splitlines()) == 7  # none ran twice
