"""Each rule, broken by a stock program and caught at its line, and a neighbour that is not."""

import functools
import re
import signal
import tempfile
from pathlib import Path

import numpy as np
import pytest

from pyjm import _cxx_rules
from pyjm._cli.main import main
from pyjm._hardware.profiles import profile_named
from pyjm._sanitizer import checked_run
from pyjm._sanitizer.stock_program import Program

SOURCE = Path(__file__).parent / "programs" / "rules.cpp"
LARGEST = 1 << 23  # the largest stride of bf16

# The rule, the comment on the guilty line, a call that breaks it, one that does not, and words.
PAIRS = [
    ("stride-multiple", "regular", "regular stride=66", "regular stride=68", "legal stride: 68"),
    (
        "stride-max",
        "checked",
        f"checked height=1 stride={LARGEST + 8}",
        f"checked height=1 stride={LARGEST}",
        f"Largest legal stride: {LARGEST}",
    ),
    ("stride-min", "regular", "regular stride=12", "regular stride=16", "rows overlap"),
    ("base-alignment", "regular", "regular offset=1", "regular offset=2", "multiple of 4 bytes"),
    ("column-alignment", "checked", "checked col=3", "checked col=2", "col_index 3"),
    ("width-multiple", "checked", "checked stride=64 width=33", "checked width=32", "width 33"),
    ("bounds", "regular", "regular size=239", "regular size=240", "needs 240 elements"),
    ("bounds", "regular", "regular size=240 offset=240", "regular size=480 offset=240", "none of"),
    ("bounds", "regular", "regular freed=1", "regular", "none of"),
    ("bounds", "checked", "checked size=143 height=5", "checked size=144 height=5", "has 143"),
    ("bounds", "buffer", "buffer size=239", "buffer size=240", "needs 240 elements"),
    ("sub-group-size", "fill", "fill_8 lanes=32", "fill_32 lanes=32", "8, and pvc needs 16 or 32"),
    ("sub-group-size", "regular", "regular lanes=24", "regular lanes=32", "only 8 of its 16"),
    (
        "divergent-arguments",
        "regular",
        "regular odd_lane=15",
        "regular odd_lane=16",
        "stride is 64",
    ),
    ("divergent-arguments", "regular", "regular calling=15", "regular calling=16", "only 15 of"),
    ("combination", "tile", "tile", "fill_32 lanes=32", "no 9×16 fp32 accumulator"),
    ("combination", "mad", "mad_mixed", "mad", "no 16×16×16 mad of bf16 × fp16"),
    ("row-alignment", "checked", "checked row=1", "checked row=2", "row_index 1"),
    ("pitch-multiple", "regular", "regular stride=36", "regular stride=40", "Use stride 40"),
    ("narrow-surface", "regular", "regular stride=24", "regular stride=32", "stride of 32"),
    (
        "tall-surface",
        "checked",
        f"checked height={(1 << 24) + 1}",
        f"checked height={1 << 24}",
        "2^24",
    ),
    ("clipping", "regular", "regular offset=18", "regular offset=16", "36 bytes into"),
    (
        "checked-base-alignment",
        "checked",
        "checked offset=16",
        "checked offset=32",
        "32 bytes past",
    ),
    ("single-row-alignment", "row", "row stride=64 offset=8", "row stride=64 offset=16", "1×64"),
    ("checked-height-multiple", "checked_b", "checked_b height=15", "checked_b height=14", "7965"),
    ("bounds", "put", "swap size=255 offset=128", "swap size=256 offset=128", "has 127"),
    ("bounds", "put", "swap static=1 offset=130", "swap static=1 offset=128", "has 126"),
    ("unset-tile", "mad", "mad row=1", "mad", "the accumulator C is read"),
    ("compiler-gap", "three_rows", "three_rows row=1", "three_rows", "checked fill that gives"),
    (
        "row-overrun",
        "regular",
        "regular size=1152 stride=72 offset=64",
        "regular size=1152 stride=72 offset=48",
        "rows of 72 elements",
    ),
]


@pytest.fixture(scope="module")
def program(icpx, tmp_path_factory):
    executable = tmp_path_factory.mktemp("rules") / "rules"
    flags = [str(SOURCE), "-fsycl-device-code-split=per_kernel"]
    built = Program(flags, profile_named("pvc"), executable)
    # Sixty runs share a dozen kernels, so the device compiles each once.
    cache = {"SYCL_CACHE_PERSISTENT": "1", "SYCL_CACHE_DIR": str(executable.parent / "cache")}
    built.run = functools.partial(built.run, extra=cache)
    return built


def line_of(comment):
    lines = SOURCE.read_text().splitlines()
    (number,) = (n for n, line in enumerate(lines, 1) if line.endswith(f"; // {comment}"))
    return number


def test_every_rule_that_c_plus_plus_can_break_has_a_pair():
    about_python_arrays = {"unit-stride", "stride-mismatch", "layout-mismatch"}
    tested = {"missing-barrier", *(pair[0] for pair in PAIRS)}
    assert tested == set(_cxx_rules.RULE_IS_ERROR) - about_python_arrays


@pytest.mark.parametrize("memory", ["static=0", "static=1"])
def test_a_missing_barrier_is_caught_at_whichever_call_comes_later(program, memory):
    findings = program.run(["swap", memory, "hurried=1"]).verdict.errors
    assert {finding.rule for finding in findings} == {"missing-barrier"}
    for finding in findings:
        lines = re.search(r"cpp:(\d+): .* at line (\d+),", finding.message).groups()
        assert sorted(map(int, lines)) == [line_of("put"), line_of("take")]
    assert str(program.run(["swap", memory]).verdict) == "legal"


def test_the_checks_own_local_memory_does_not_count_against_the_limit(program):
    largest = (131072 - 1024 - 128) // 4  # beside the variable and the other accessor
    assert program.run(["swap", f"size={largest}"]).status == 0


def test_an_unknown_rule_cannot_be_ignored(capsys):
    assert main(["run", str(SOURCE), "--ignore", "bound"]) == 2
    assert "Did you mean 'bounds'? Choices: base-alignment," in capsys.readouterr().err


@pytest.mark.parametrize(("rule", "comment", "outside", "inside", "words"), PAIRS)
def test_a_rule_is_caught_at_its_line(program, rule, comment, outside, inside, words):
    broken = program.run(outside.split())
    findings = broken.verdict.errors if _cxx_rules.RULE_IS_ERROR[rule] else broken.verdict.warnings
    assert [finding.rule for finding in findings] == [rule]
    assert f"{SOURCE.name}:{line_of(comment)}: joint_matrix_" in findings[0].message
    assert words in str(findings[0])

    kept = program.run(inside.split())
    assert (kept.status, kept.verdict.errors) == (0, ())
    assert rule not in [finding.rule for finding in kept.verdict.warnings]
    assert kept.operations > 0


@pytest.mark.parametrize("in_place", [0, 1])
def test_a_buffer_does_not_have_its_host_arrays_alignment(program, capfd, in_place):
    """The same 36 bytes are a finding when the kernel adds them."""
    run = program.run(["host_array", "stride=16", "skew=9", f"in_place={in_place}"])
    assert (run.status, run.verdict.errors, run.verdict.warnings) == (0, (), ())
    array = np.array(capfd.readouterr().out.split()[1:], float)
    np.testing.assert_array_equal(array, [1] * 128 + [0] * 128)

    shifted = program.run(["host_array", "stride=16", "offset=9", f"in_place={in_place}"])
    assert [finding.rule for finding in shifted.verdict.warnings] == ["clipping"]


@pytest.mark.parametrize(("is_taken", "calls"), [(0, 1), (1, 3)])
def test_generic_code_may_name_any_use_with_any_layout(program, is_taken, calls):
    run = program.run(["generic", f"row={is_taken}"])
    assert (run.status, str(run.verdict), run.operations) == (0, "legal", 4 * calls)


@pytest.mark.parametrize(
    ("too_large", "largest", "words"),
    [
        ("regular lanes=2048", "regular lanes=1024", "cannot exceed {1024, 1024, 1024}"),
        ("local_memory size=131073", "local_memory size=131072", "and pvc has 131072"),
    ],
)
def test_a_launch_has_the_profiles_limits(program, capfd, too_large, largest, words):
    refused = program.run(too_large.split())
    assert (refused.status, refused.operations) == (-signal.SIGABRT, 0)
    assert words in capfd.readouterr().err
    assert program.run(largest.split()).status == 0


def test_a_program_may_catch_kernel_not_supported(program, capfd):
    run = program.run(["optional", "submits=1"])
    assert capfd.readouterr().out == "compatible 0\nnot_supported 1\nhas_run 0\n"
    assert checked_run.exit_status(run, strict=False) == 0
    (warning,) = run.verdict.warnings
    assert f":{line_of('optional')}: joint_matrix_fill: pvc has no 16×8 fp16 B" in warning.message
    assert "caught the exception" in warning.fix

    assert str(program.run(["optional"]).verdict) == "legal"  # it only asks


def test_a_function_that_the_cpu_device_lacks_is_named(program):
    lines = list(checked_run.summary_lines(program.run(["gpu_only"]), program.profile))
    assert "lacks __builtin_IB_get_simd_id" in lines[0]
    assert "pyjm simulate" in lines[0]


@pytest.mark.parametrize(
    ("words", "status", "last_words"),
    [
        ("-- regular", 0, "4 matrix operations ran on the portable back end as pvc: 0 errors"),
        ("-- regular stride=66", 1, "1 error, 0 warnings"),
        ("-- regular stride=36", 0, "0 errors, 1 warning"),
        ("--strict -- regular stride=36", 1, "0 errors, 1 warning"),
        ("--ignore stride-multiple -- regular stride=66", 0, "0 errors, 0 warnings"),
        ("--ignore bounds --ignore clipping -- regular stride=66", 1, "1 error, 0 warnings"),
        ("-- regular stride=66 status=7", 7, "1 error"),
        ("-- regular stride=66 abort=1", 134, "1 error"),
        ("-- regular stride=66 interrupt=2", 130, "1 error"),
        ("-- regular stride=66 interrupt=15", 143, "1 error"),
        ("-- regular stride=66 interrupt=1", 129, "1 error"),
        ("-- nothing --strict=0", 0, "0 matrix operations"),
    ],
)
def test_exit_status_and_last_line(
    program, monkeypatch, tmp_path, capfd, words, status, last_words
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(checked_run, "Program", lambda *_: program)  # spares the same build
    assert main(["run", str(SOURCE), *words.split()]) == status
    # With its space, so that 10 does not pass for 0.
    assert f" {last_words}" in capfd.readouterr().err.splitlines()[-1]
    assert not list(tmp_path.iterdir())


@pytest.fixture(autouse=True)
def _hears_a_hangup():
    """Under nohup, `pyjm run` would rightly go on."""
    previous = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, previous)
