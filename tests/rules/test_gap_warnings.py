"""`check`, `check_array`, the tile calls and the device's header agree on the compiler's gaps."""

import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import pyjm
from pyjm._cli.main import main
from pyjm._hardware.gaps import find_gap
from pyjm._hardware.operation import MadOperation, TileOperation

TOOLS = Path(__file__).parents[2] / "tools"


def gap_in(verdict):
    assert verdict.ok
    return next((str(each) for each in verdict.warnings if each.rule == "compiler-gap"), None)


@pytest.mark.parametrize(
    ("dtype", "call", "twin", "words"),
    [
        ("tf32", {"use": "a", "shape": (4, 8)}, {"shape": (8, 8)}, "fewer than 8 rows"),
        ("tf32", {"shape": (4, 8)}, {"arch": "sm_80", "shape": (16, 8)}, "fewer than 8 rows"),
        (
            "bf16",
            {"use": "a", "shape": (16, 16), "sub_group_size": 32},
            {"sub_group_size": 16},
            "Use sub-group size 16",
        ),
        ("fp32", {"layout": "col_major", "checked": True}, {"operation": "load"}, "checked store"),
        (
            "bf16",
            {"use": "b", "layout": "col_major", "checked": True, "operation": "store"},
            {"operation": None},
            "checked store to column-major",
        ),
        ("bf16", {"use": "a", "layout": "col_major", "shape": (4, 16)}, {"shape": None}, "column-"),
    ],
)
def test_check_warns_of_a_gap(dtype, call, twin, words):
    assert words in gap_in(pyjm.check(dtype, 64, **call))
    assert gap_in(pyjm.check(dtype, 64, **call | twin)) is None


def test_the_command_takes_the_operation_and_the_sub_group_size(capsys):
    words = "check --dtype bf16 --stride 64 --use a --shape 16x16 --strict --sub-group-size 32"
    assert main(words.split()) == 1
    assert "warning [compiler-gap]" in capsys.readouterr().out
    assert main([*words.split(), "--operation", "store"]) == 0


def test_a_sub_group_size_that_the_profile_lacks_is_an_error():
    assert [each.rule for each in pyjm.check("bf16", 64, sub_group_size=8).errors] == [
        "sub-group-size"
    ]


@pytest.mark.native
def test_the_tile_calls_say_what_check_and_check_array_say(target):
    x = np.ones((16, 32), np.float32).T
    tile = pyjm.joint_matrix_load(x, "accumulator", (8, 16), checked=True, target=target)
    call = {"use": "accumulator", "shape": (8, 16), "checked": True, "operation": "store"}
    said = gap_in(pyjm.check("fp32", 32, layout="col_major", **call))
    assert said == gap_in(pyjm.check_array(x, **call))

    dest = np.zeros_like(x)
    if target.backend == "native":
        with pytest.raises(pyjm.DeviceError, match="checked store to column-major"):
            pyjm.joint_matrix_store(tile, dest, checked=True)
        return
    with pytest.warns(pyjm.RestrictionWarning) as caught:
        pyjm.joint_matrix_store(tile, dest, checked=True)
    assert [str(each.message) for each in caught] == [f"[compiler-gap] {said}"]
    assert dest.sum() == 128


def test_the_header_is_up_to_date():
    subprocess.run([sys.executable, TOOLS / "gaps_header.py", "--check"], check=True)


def test_the_header_finds_what_the_table_finds(tmp_path):
    axes = {
        "engine": {"xmx16": "pvc", "xmx8": "dg2", "amx_gnr": "gnr"},
        "call_kind": ["load", "store", "fill", "mad", "apply", "apply_coordinates", "prefetch"],
        "element": ["bf16", "tf32", "fp32", "int8", "int32"],
        "tile_use": ["a", "b", "accumulator"],
        "tile_layout": ["row_major", "col_major"],
    }
    shapes = [(1, 16), (1, 64), (3, 16), (4, 8), (8, 16), (8, 32), (16, 16), (32, 32), (8, 128)]
    loops = "".join(
        f"for (auto {name}_ : {{{', '.join(f'{name}::{each}' for each in values)}}})\n"
        for name, values in axes.items()
    )
    listed = ", ".join(f"extent{{{rows}, {cols}}}" for rows, cols in shapes)
    source = f"""#include <pyjm/rules/gaps.hpp>
        #include <cstdio>
        using namespace pyjm::rules; using namespace pyjm::rules::detail;
        int main() {{ {loops}
          for (extent shape : {{{listed}}}) for (bool checked : {{false, true}})
            for (int lanes : {{16, 32}})
              std::printf("%d", is_gap(engine_, {{call_kind_, checked, element_, tile_use_,
                tile_layout_, shape.rows, shape.cols, 16 * (call_kind_ == call_kind::mad),
                lanes}}));
        }}"""
    command = ["g++", "-std=c++17", f"-I{pyjm.get_include()}", "-xc++", "-", "-o", tmp_path / "a"]
    subprocess.run(command, input=source, text=True, check=True)
    answers = subprocess.check_output([tmp_path / "a"], text=True)

    calls = product(*axes.values(), shapes, ["regular", "checked"], [16, 32])
    for call, answer in zip(calls, answers, strict=True):
        engine, kind, element, use, layout, shape, form, lanes = call
        operation = TileOperation(kind, element, use, *shape, layout, form, sub_group_size=lanes)
        if kind == "mad":
            operation = MadOperation((element,) * 4, (*shape, 16), lanes)
        assert (answer == "1") == bool(find_gap(axes["engine"][engine], [operation])), call
