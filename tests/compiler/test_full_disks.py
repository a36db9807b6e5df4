"""Full and read-only file systems. They are real ones, mounted where only one process sees them."""

import json
import shutil
import subprocess
import textwrap

import probe
import pytest

pytestmark = pytest.mark.device

RIGHT = str(probe.RIGHT)
UNSHARE = ("unshare", "--map-root-user", "--mount")
PRELUDE = """
import contextlib, os, pathlib, subprocess, pyjm
def mount(*words):
    subprocess.run(["mount", *words], check=True)
def freeze(folder):
    mount("--rbind", folder, folder)
    mount("-o", "remount,bind,ro", folder)
def fill(folder, but=0):
    with open(f"{folder}/filler", "wb", 0) as file:
        with contextlib.suppress(OSError):
            while True:
                file.write(bytes(4096))
        file.truncate(file.tell() - but)
def attempt():
    try:
        print(probe.run())
    except pyjm.DeviceError as error:
        print(error)
"""


@pytest.fixture
def with_mounts(home):
    """Runs code in `home`, with `tmp` there as TMPDIR. Returns every line that anything printed."""
    trial = [*UNSHARE, "mount", "-t", "tmpfs", "none", home]
    if not shutil.which("unshare") or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("this system lets no process mount a file system of its own")
    (home / "tmp").mkdir()

    def run(code):
        code, variables = PRELUDE + textwrap.dedent(code), {"TMPDIR": str(home / "tmp")}
        return probe.python(code, variables, through=UNSHARE, cwd=home).splitlines()

    return run


@pytest.fixture
def large_probe(home):
    """Its SPIR-V then takes many blocks, and is not in the cache."""
    (home / "C++ sources/kernels/answer.hpp").write_text(
        f"constexpr int table[8192] = {{{', '.join(map(str, range(41, 8233)))}}};\n"
        "#define answer table[cells[2]]\n"
    )


def refusal(folder, reason):
    return (
        f"the compiler cannot write its temporary files in {folder}: {reason}. Make room there, "
        "or set TMPDIR to another folder."
    )


def test_a_full_cache_costs_only_time(with_mounts):
    code = """
        mount("-t", "tmpfs", "-o", "size=64k", "none", "cache")
        fill("cache")
        attempt()
        print([path for path in pathlib.Path("cache/kernels").iterdir() if path.is_file()])
    """
    assert with_mounts(code) == [RIGHT, "[]"]


def test_a_read_only_cache_of_truncated_entries_costs_only_time(home, with_mounts):
    entries = list(home.glob("cache/kernels/*.zip"))
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:300])
    assert with_mounts("freeze('cache'); attempt()") == [RIGHT]
    assert [entry.stat().st_size for entry in entries] == [300, 300]


def test_a_full_tmpdir_gives_way_to_the_systems(home, with_mounts):
    shutil.rmtree(home / "cache")
    code = "mount('-t', 'tmpfs', '-o', 'size=64k', 'none', 'tmp'); fill('tmp'); attempt()"
    assert with_mounts(code) == [RIGHT]


def test_a_module_needs_no_room_in_tmpdir(with_mounts, large_probe):
    code = """
        mount("-t", "tmpfs", "-o", "size=1m", "none", "tmp")
        fill("tmp", but=4096)
        attempt()
    """
    assert with_mounts(code) == [RIGHT]


def test_a_tmpdir_that_runs_out_of_inodes_is_named(home, with_mounts):
    shutil.rmtree(home / "cache")
    code = "mount('-t', 'tmpfs', '-o', 'nr_inodes=3', 'none', 'tmp'); attempt()"
    assert with_mounts(code) == [refusal(home / "tmp", "No space left on device")]


def test_with_nowhere_to_write_cached_kernels_run_and_others_are_refused(home, with_mounts):
    code = """
        for folder in (os.getcwd(), "/tmp", "/var/tmp"):
            freeze(folder)
        os.chdir(os.getcwd())  # enters the read-only mount
        attempt()
        probe.KERNEL += " "
        attempt()
    """
    cached, uncached = with_mounts(code)
    assert cached == RIGHT
    assert uncached.startswith(f"the compiler cannot write its temporary files in {home / 'tmp'}")


def test_a_limit_on_file_size_cuts_no_module_short(home, large_probe):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (16384, 16384))"
    assert probe.python(f"{PRELUDE}{limit}; attempt()", {"TMPDIR": str(home)}) == RIGHT
    assert probe.run() == probe.RIGHT


@pytest.mark.parametrize("room", [4096, 2**14])
def test_a_conformance_run_that_has_no_room_stops_and_blames_no_case(home, with_mounts, room):
    code = f"""
        from pyjm._cli.main import main
        mount("-t", "tmpfs", "-o", "size=1m", "none", "tmp")
        fill("tmp", but={room})
        print(main(["conform", "-n", "1", "-k", "mad.bf16", "--json", "run.json"]))
    """
    *_, verdict, status = with_mounts(code)
    assert (verdict.split(":")[0], status) == ("INCOMPLETE", "1")
    assert "set TMPDIR to another folder" in verdict
    assert json.loads((home / "run.json").read_text())["cases"] == []
