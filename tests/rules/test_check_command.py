import json
import subprocess
from pathlib import Path

import pytest

from pyjm._cli.main import main

INCLUDE = Path(__file__).parents[2] / "sycl_src" / "include"


@pytest.mark.parametrize(
    ("flags", "status", "text"),
    [
        ("--dtype BF16 --stride 0x400 --arch intel_gpu_pvc --layout row-major", 0, "legal"),
        ("--dtype bf16 --stride 1030", 1, "Next legal stride: 1032"),
        ("--dtype bf16 --stride 50257", 1, "stride: 50260; first with no warning: 50264; padded"),
        ("--dtype bf16 --stride 1044", 0, "warning [pitch-multiple]"),
        ("--dtype bf16 --stride 1044 --strict", 1, "warning [pitch-multiple]"),
        ("--dtype s8 --stride 64 --use a --shape 8x32 --col-index 2", 1, "column-alignment"),
        ("--dtype fp16 --stride 64 --checked --height 8 --width 33", 1, "width-multiple"),
        ("--dtype bf17 --stride 64", 2, "Did you mean 'bf16'"),
    ],
)
def test_status_and_words(flags, status, text, capsys):
    assert main(["check", *flags.split()]) == status
    assert text in "".join(capsys.readouterr())


def test_a_malformed_number_is_a_usage_error(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["check", "--dtype", "bf16", "--stride", "1e3"])
    assert "'1e3' is no integer" in capsys.readouterr().err


def test_json(capsys):
    assert main(["check", "--dtype", "bf16", "--stride", "1030", "--json"]) == 1
    verdict = json.loads(capsys.readouterr().out)
    assert verdict["ok"] is False
    assert [set(finding) for finding in verdict["errors"]] == [{"rule", "message", "fix"}]


def test_the_rules_work_in_static_assert_without_sycl():
    source = """
    #include <pyjm/restrictions.hpp>
    using namespace pyjm::rules;
    constexpr engine pvc = engine_of("pvc");
    static_assert(evaluate(pvc, {element::bf16, 1 << 23}).ok());
    static_assert(evaluate(pvc, {element::bf16, (1 << 23) + 4}).broken.has(rule::stride_max));
    static_assert(!evaluate(pvc, {element::fp32, INT64_MAX - 1}).ok());
    static_assert(!evaluate(pvc, {element::fp32, INT64_MIN}).ok());
    static_assert(has_tile(pvc, tile_use::a, element::int8, {8, 32}));
    """
    command = ["g++", "-std=c++17", "-fsyntax-only", f"-I{INCLUDE}", "-xc++", "-"]
    result = subprocess.run(command, input=source, text=True, capture_output=True, check=False)
    assert result.returncode == 0, result.stderr
