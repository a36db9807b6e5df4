"""`pyjm conform --dump`, on cases that misbehave. No dumped program is built here."""

import pytest
from toy_runs import conform

from pyjm._cli.main import main
from pyjm.conformance.dump.folders import write_folder

SPIRV_MAGIC = b"\x03\x02\x23\x07"


def names_in(folder):
    return {path.name for path in folder.iterdir() if not path.name.startswith(".")}


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--dump", "file"], "is not a folder"),
        (["--dump", "file/inside"], "is not a folder"),
        (["--dump", "loop"], "is not a folder"),
        (["--dump", "x" * 300], "File name too long"),
        (["--dump", "run.json", "--json", "run.json"], "Give each its own name"),
        (["--dump-all"], "Add --dump DIR"),
    ],
)
def test_a_bad_folder_is_refused_before_anything_runs(
    flags, complaint, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").write_text("mine")
    (tmp_path / "loop").symlink_to("loop")
    assert main(["conform", *flags]) == 2
    assert complaint in capsys.readouterr().err
    assert names_in(tmp_path) == {"file", "loop"}
    assert (tmp_path / "file").read_text() == "mine"


def test_a_new_dump_replaces_only_what_an_older_one_wrote(tmp_path):
    write_folder(tmp_path, {"repro.cpp": b"old", "report.md": b"old", "kernel.asm": b"old"})
    (tmp_path / "repro.cpp").write_text("edited")
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "build.sh").symlink_to("notes.txt")
    new = dict.fromkeys(("repro.cpp", "report.md", "build.sh"), b"new")
    assert len(write_folder(tmp_path, new)) == 2
    (tmp_path / "repro.cpp").write_text("edited again")
    write_folder(tmp_path, new)
    assert {name: (tmp_path / name).read_bytes() for name in names_in(tmp_path)} == new | {
        "repro.edited-1.cpp": b"edited",
        "repro.edited-2.cpp": b"edited again",
        "build.edited-1.sh": b"mine",
        "notes.txt": b"mine",
    }


def test_crashes_and_failed_builds_are_dumped_and_again_from_a_resumed_run(tmp_path):
    flags = ["-k", "real or segfault or diagnosed", "--dump"]
    run = conform(tmp_path, *flags, "first")
    assert run.status == 1, run.output
    assert names_in(tmp_path / "first") == {"real.broken", "fault.segfault", "fault.diagnosed"}
    crash = (tmp_path / "first/fault.segfault/report.md").read_text()
    assert "**Actual:** crash" in crash
    assert "the driver's last words" in crash
    broken = tmp_path / "first/real.broken"
    assert names_in(broken) == {"repro.cpp", "build.sh", "report.md"}
    assert "*out = undeclared_name;" in (broken / "repro.cpp").read_text()
    assert "There is no SPIR-V" in (broken / "report.md").read_text()

    (tmp_path / "all").mkdir()
    (tmp_path / "all/real.third").write_text("mine")
    run = conform(tmp_path, *flags, "all", "--dump-all", "--resume")
    assert "5 done in an earlier run" in run.output
    assert (run.status, (tmp_path / "all/real.third").read_text()) == (2, "mine")
    assert "Cannot dump into all/real.third" in run.output
    assert (tmp_path / "all/fault.segfault/report.md").read_text() == crash
    assert (tmp_path / "all/real.first/kernel.spv").read_bytes().startswith(SPIRV_MAGIC)
    passed = (tmp_path / "all/real.first/report.md").read_text()
    assert "**Evidence:** portable" in passed
    assert "There is no listing" in passed


def test_one_folder_serves_all_devices(tmp_path):
    flags = ["--case", "fault.mismatch", "--dump", "dumps"]
    assert conform(tmp_path, *flags, PYJM_TOY_RUN="two_gpus").status == 1
    text = (tmp_path / "dumps/fault.mismatch/report.md").read_text()
    assert text.count("- Device: ") == 2
    assert "..X." in text
    assert "\x1b" not in text
