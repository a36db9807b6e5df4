"""pyjm simulate, and the programs that run under it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from tools_needed import require_icpx

import pyjm
from pyjm._cli.main import main

pytestmark = pytest.mark.device

ROOT = Path(__file__).parents[2]


def test_the_gpu_says_that_it_is_simulated_and_exists_only_inside(simulate):
    out, _ = simulate("pyjm", "devices")
    assert out.startswith("level_zero:gpu:0 (default): pyjm virtual PVC (simulated)")
    assert "combinations  53, as the device reports them" in out
    assert "simulated" not in pyjm.Target().device.name


def test_the_commands_status_input_and_output_are_its_own(simulate):
    assert simulate("sh", "-c", "echo $0; exit 3", "--stats", status=3)[0] == "--stats\n"
    simulate("sh", "-c", "kill -TERM $$", status=143)
    with Path(__file__).open() as this_file:
        assert simulate("cat", stdin=this_file)[0] == Path(__file__).read_text()


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ([], "no command to run"),
        (["--"], "no command to run"),
        (["--", "no-such-program"], "'no-such-program' is no program"),
        (["--arch", "dg2", "--", "true"], "no virtual dg2"),
    ],
)
def test_bad_command_lines(words, text, capsys):
    assert main(["simulate", *words]) == 2
    assert text in capsys.readouterr().err


def test_a_missing_compiler_is_named(monkeypatch, tmp_path, capsys):
    monkeypatch.delenv("PYJM_OCLOC", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["simulate", "--", "/bin/true"]) == 1
    assert re.search("no ocloc.*`pyjm fetch`.*intel-ocloc", capsys.readouterr().err)


def test_a_command_that_never_used_the_gpu_is_remarked_on(simulate):
    code = "pyjm.scan(np.ones(4, 'i4'), target=pyjm.Target({!r}))"
    assert "no kernel ran on the virtual PVC" in simulate.python(code.format("cpu"))[1]
    assert "no kernel ran" not in simulate.python(code.format("gpu"))[1]


def test_a_temporary_folder_that_cannot_hold_the_driver_is_refused(simulate, tmp_path):
    (tmp_path / "a:b").mkdir()
    _, err = simulate("true", status=1, env=os.environ | {"TMPDIR": str(tmp_path / "a:b")})
    assert "Set TMPDIR to another folder" in err


def test_stats_count_what_each_kernel_did(simulate):
    code = """
        ones = pyjm.asarray(np.ones((64, 64), "f2"))
        for _ in range(3):
            pyjm.matmul(ones, ones)
    """
    _, err = simulate.python(code, flags=["--stats"])
    (row,) = (
        line.replace(",", "").split() for line in err.splitlines() if line.endswith(" matmul")
    )
    launches, instructions, dpas, read, written, _ = map(int, row[:-1])
    assert (launches, dpas, written) == (3, 3 * 64**3 // (8 * 16 * 16), 3 * 64 * 64 * 4)
    assert read >= 3 * 2 * 64 * 64 * 2
    assert instructions > dpas


def test_the_runtimes_v2_adapter(simulate):
    """It is the default on later GPUs, and passes a kernel's arguments in another way."""
    code = '''
        kernel = pyjm.Kernel("""
            struct pair { short first; long second; };
            using memory = sycl::ext::oneapi::experimental::work_group_memory<int[]>;
            PYJM_KERNEL(1) k(long *out, char unused, pair values, memory shared) {
              shared[15] = values.first;
              *out = static_cast<volatile int *>(&shared[0])[15] + values.second;
            }""", "k")
        out = np.zeros(1, "i8")
        pair = np.array((2, 2**40), np.dtype("i2,i8", align=True))[()]
        kernel(16, 16, out, 0, pair, pyjm.LocalMemory(64))
        print(out[0], pyjm.Target().device.sycl_platform.name)
    '''
    out, _ = simulate.python(code, env=os.environ | {"SYCL_UR_USE_LEVEL_ZERO_V2": "1"})
    assert re.fullmatch(f"{2**40 + 2} .*Level-Zero V2\n", out)


def test_a_second_process_calls_no_compiler(simulate, tmp_path):
    variables = simulate.after_each_ocloc(f'echo "$1" >> "{tmp_path}/calls"')
    name = f"never_built_{os.urandom(8).hex()}"
    code = f"""
        from pyjm._devices import loading
        from pyjm._devices.backends import NATIVE
        text = NATIVE.source("PYJM_KERNEL(1) {name}() {{}}", arch="pvc")
        loading.load_kernel(text, "{name}", pyjm.Target().queue, reuse_machine_code=False)
    """
    for expected in (["compile", "disasm"], []):
        (tmp_path / "calls").write_text("")
        simulate.python(code, env=variables)
        calls = (tmp_path / "calls").read_text().split()
        assert [call for call in calls if call not in ("--version", "ids")] == expected


def test_reports_say_simulated_and_do_not_merge_with_others(simulate, tmp_path, capsys):
    cases = "load.a.bf16.8x16.row_major.regular.global.sg16 and not clipping"
    files = ["--json", "1.json", "--html", "1.html", "--junit", "1.xml"]
    out, _ = simulate("pyjm", "conform", "-k", cases, "--shard", "1/2", *files)
    report = json.loads((tmp_path / "1.json").read_text())
    doubtful = [case["id"] for case in report["cases"] if "broken_2d_rules" in case]
    clean = len(report["cases"]) - len(doubtful)
    assert report["simulated"] is True
    assert report["passes_with_forbidden_messages"] == len(doubtful) > 0
    assert f"PASSED (simulated): {clean} pass, {len(doubtful)} pass with a forbidden 2D" in out
    for text in (out, *((tmp_path / name).read_text() for name in ("1.html", "1.xml"))):
        assert "This run was simulated" in text
        assert "2D message" in text

    # Even if all else is alike, as if the device were real.
    other = report | {"simulated": False, "shard": {"index": 2, "count": 2}, "cases": []}
    (tmp_path / "2.json").write_text(json.dumps(other))
    assert (
        main(["merge", *(str(tmp_path / name) for name in ("all.json", "1.json", "2.json"))]) == 2
    )
    assert "differ in being simulated" in capsys.readouterr().err


def build(source, folder, *flags):
    icpx = Path(require_icpx()).resolve()
    runtime = f"-Wl,-rpath,{icpx.parents[1]}/lib"
    subprocess.run([icpx, "-fsycl", *flags, runtime, source, "-o", folder / "program"], check=True)
    # The CPU driver that `import pyjm` has named belongs to another release of the runtime.
    return {"env": {k: v for k, v in os.environ.items() if k != "OCL_ICD_FILENAMES"}}


def test_the_example_built_by_icpx_for_the_native_back_end(simulate, tmp_path):
    command = [sys.executable, "-m", "pyjm", "cflags", "--offset-overloads"]
    flags = subprocess.check_output(command, text=True).split()
    how = build(ROOT / "examples/offset_gemm.cpp", tmp_path, *flags)
    out, err = simulate("./program", flags=["--stats"], **how)
    assert out == "0 of 6144 elements are wrong\n"
    assert int(err.splitlines()[-1].split()[2].replace(",", "")) > 0  # dpas


def test_an_ordinary_program(simulate, tmp_path):
    how = build(Path(__file__).with_name("ordinary_program.cpp"), tmp_path)
    out, err = simulate("./program", status=1, **how)
    assert out.splitlines() == [
        "device pyjm virtual PVC (simulated)",
        "buffer 2016",
        "reduction 499500",
        "copies 5 5 0",
        "specialised 42",
        "device_global 11",
        "profiled 1",
        "caught",
    ]
    assert "1 fault on the simulated GPU" in err
