"""Whatever a case or a compiler does, the report is complete and blames the right case."""

import shlex
import signal
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from toy_runs import conform, finish, start

pytestmark = pytest.mark.device


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    """One worker, in a folder and an environment that would break any ordinary pytest run."""
    folder = tmp_path_factory.mktemp("a folder")
    for name in ("conftest.py", "pytest.py", "execnet.py", "numpy.py"):
        (folder / name).write_text("raise SystemExit('a local file was imported')")
    (folder / "pytest.ini").write_text("[pytest]\naddopts = --no-such-flag")
    (folder / "known.txt").write_text(
        "fault.known  # driver bug\nfault.mended\nfault.renamed\nplain.*\nfault.segfault fail\n"
    )
    return conform(
        folder,
        *("-k", "fault", "--timeout", "3", "--expectations", "known.txt"),
        *("--junit", "out/report.xml", "--html", "out/report.html"),
        PYTEST_ADDOPTS="-x --collect-only",
        PYTEST_PLUGINS="no_such_plugin",
    )


def test_each_fault_costs_only_its_own_case(faults):
    assert faults.outcomes == {
        "fault.before": "pass",
        "fault.mismatch": "fail",
        "fault.segfault": "crash",
        "fault.between": "pass",
        "fault.killed": "crash",
        "fault.unsupported": "unsupported",
        "fault.diagnosed": "xfail",
        "fault.hang": "timeout",
        "fault.lost": "fail",
        "fault.after_loss": "pass",
        "fault.exit": "fail",
        "fault.known": "xfail",
        "fault.mended": "xpass",
        "fault.ambiguous": "xfail",
    }, faults.output
    assert faults.report["finished"]
    assert faults.status == 1


def test_a_crash_names_its_signal_and_keeps_the_drivers_output(faults):
    assert "Segmentation fault" in faults.cases["fault.segfault"]["message"]
    assert "the driver's last words" in faults.cases["fault.segfault"]["log"]
    assert "Killed" in faults.cases["fault.killed"]["message"]
    assert "did not finish in 3 s" in faults.cases["fault.hang"]["message"]


def test_a_failure_shows_its_element_map_and_command(faults):
    assert "element (1, 2) is 7, expected 3" in faults.output
    assert "  ....\n  ..X.\n" in faults.output
    assert faults.cases["fault.mismatch"]["reproduce"] in faults.output
    assert "[bold]x[/bold] \\x1b[31m" in faults.output


def test_the_summary_says_what_was_judged(faults):
    assert faults.report["devices"][0]["name"] in faults.output
    assert "A portable run judges pyjm, not matrix hardware" in faults.output
    assert faults.report["offset_overloads"] == "emulated"
    assert {"SYCL runtime", "SYCL compiler", "pyjm"} <= faults.report["versions"].keys()


def test_stale_expectations_are_flagged_but_not_those_of_unselected_cases(faults):
    stale = [line["pattern"] for line in faults.report["stale_expectations"]]
    assert stale == ["fault.mended", "fault.renamed"]
    assert "Stale expectation on line 3, fault.renamed: it matches no case" in faults.output


def test_every_report_is_written_and_nothing_else(faults):
    root = ElementTree.parse(faults.folder / "out/report.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["14", "3", "3"]
    assert "fault.segfault" in (faults.folder / "out/report.html").read_text()
    left = {path.name for path in faults.folder.iterdir() if path.suffix not in (".py", ".txt")}
    assert left == {"out", "pytest.ini", "report.json"}


def test_a_shared_build_that_fails_hangs_or_aborts_costs_only_the_culprits(tmp_path):
    run = conform(tmp_path, "-k", "shared", "--build-timeout", "2")
    blamed = {case: outcome for case, outcome in run.outcomes.items() if outcome != "pass"}
    culprits = {"hangs": "timeout", "error": "fail", "aborts": "crash"}
    assert blamed == {
        f"shared.mock_{name}.{number}": outcome
        for name, outcome in culprits.items()
        for number in (1, 2)
    }, run.output
    assert len(run.outcomes) == 40
    assert "mock_error is wrong" in run.cases["shared.mock_error.2"]["log"]
    assert (tmp_path / "aborts.txt").read_text() == "mock_aborts\n"  # not once for each case


def test_a_kernel_that_the_real_compiler_rejects_spares_its_neighbours(tmp_path):
    run = conform(tmp_path, "-k", "real")
    assert run.outcomes == {"real.first": "pass", "real.broken": "fail", "real.third": "pass"}
    assert "undeclared_name" in run.cases["real.broken"]["log"]
    assert [path.name for path in tmp_path.iterdir()] == ["report.json"]


def test_workers_that_cannot_start_end_the_run_with_their_error(tmp_path):
    run = conform(tmp_path, "-k", "plain", PYJM_TOY_RUN="stillborn")
    assert (run.status, run.report["finished"]) == (1, False)
    assert "this worker cannot start" in run.output


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def lines_of(path):
    return path.read_text().splitlines() if path.exists() else []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_stopped_run_keeps_its_results_and_resumes(tmp_path, stop):
    process = start(tmp_path, "-k", "gate", "--junit", "report.xml")
    wait_until(lambda: lines_of(tmp_path / "waiting.txt"))
    wait_until(lambda: "gate.before.2" in (tmp_path / "report.json").read_text())
    process.send_signal(stop)
    stopped = finish(process, tmp_path)
    assert stopped.status == (130 if stop == signal.SIGINT else -stop)
    assert stopped.outcomes == {f"gate.before.{number}": "pass" for number in range(3)}
    assert not stopped.report["finished"]
    assert ElementTree.parse(tmp_path / "report.xml").getroot().get("errors") == "1"
    wait_until(lambda: not is_alive(lines_of(tmp_path / "waiting.txt")[0]))

    (tmp_path / "open").touch()
    resumed = conform(tmp_path, "-k", "gate", "--resume")
    assert (resumed.status, list(resumed.outcomes.values())) == (0, ["pass"] * 5), resumed.output
    assert len(lines_of(tmp_path / "ran.txt")) == 4  # none ran twice
    assert not (tmp_path / "report.json.journal").exists()


def test_the_reproduce_command_gives_the_case_the_same_inputs_and_driver_flag(tmp_path):
    first = conform(tmp_path, "-k", "inputs", "--seed", "0x10", "--load-store-opt", "1").cases
    assert first["inputs.one"]["message"] != first["inputs.two"]["message"]
    assert first["inputs.two"]["message"].endswith(" 1")
    _, _, file, *flags = shlex.split(first["inputs.two"]["reproduce"])
    assert Path(file).name == "toy_cases.py"
    again = conform(tmp_path, *flags).cases
    assert list(again) == ["inputs.two"]
    assert again["inputs.two"]["message"] == first["inputs.two"]["message"]
