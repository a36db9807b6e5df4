"""An edit to a user's own header must never leave an old kernel running."""

import numpy as np
import pytest

import pyjm
from pyjm._compiler.user_headers import stamp, with_absolute_paths


@pytest.fixture
def headers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "my headers"
    (folder / "detail").mkdir(parents=True)
    (folder / "outer.hpp").write_text('#pragma once\n#include "detail/middle.hpp"\n')
    (folder / "detail/middle.hpp").write_text('#include "../outer.hpp"\n# include "value.hpp"\n')
    (folder / "detail/value.hpp").write_text("constexpr int value = 1;")
    return folder


@pytest.mark.device
def test_a_kernel_is_built_again_after_an_edit(headers):
    source = "#include <outer.hpp>\nPYJM_KERNEL(1) k(int *x) { *x = value; }"
    for value in (1, 2):
        (headers / "detail/value.hpp").write_text(f"constexpr int value = {value};")
        x = np.zeros(1, np.int32)
        pyjm.Kernel(source, "k", checks=False, options=["-I", "my headers"])(1, 1, x)
        assert x[0] == value


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ('#include "outer.hpp"', ["-Imy headers"]),
        ("#include <outer.hpp>", ["-isystem", "my headers"]),
        ('#include "{folder}/outer.hpp"', []),
        ("", ["-include", "my headers/outer.hpp"]),
        ("", ["-include", "outer.hpp", "-Imy headers"]),
    ],
)
def test_the_stamp_follows_what_is_included_and_nothing_else(headers, text, options):
    def current():
        return stamp(text.format(folder=headers), with_absolute_paths(options))

    first = current()
    (headers / "unused.hpp").write_text("int unused;")
    assert current() == first
    (headers / "detail/value.hpp").write_text("constexpr int value = 2;")
    assert current() != first


def test_a_header_that_a_macro_names_is_never_trusted():
    assert stamp("#include CONFIG", []) != stamp("#include CONFIG", [])
