"""Every code block of the manual runs, and every link leads somewhere."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from pyjm._runtime import cache

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def pages_with(*languages):
    pages = [page for page in PAGES if any(blocks(page, language) for language in languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.mark.device
@pages_with("cpp")
def test_cpp_blocks_compile(page):
    from pyjm._runtime.program import translate
    from pyjm._runtime.source import kernel_source

    for block in blocks(page, "cpp"):
        if "#include <pyjm/" in block:
            source = kernel_source(
                f"{block}\nPYJM_KERNEL(1) k() {{}}", arch="pvc", backend="native"
            )
            assert "k" in translate(source)


@pytest.mark.device
@pages_with("python", "console")
def test_python_blocks_and_commands(page, tmp_path):
    script = tmp_path / "page.py"
    script.write_text("\n".join(blocks(page, "python")))
    result = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr

    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ pyjm (.*)\n((?:[^$].*\n|\n)*)", block, re.MULTILINE):
            words = [sys.executable, "-m", "pyjm", *shlex.split(command, comments=True)]
            result = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
            assert result.returncode in (0, 1), result.stderr
            assert "Traceback" not in result.stderr
            if command.startswith("check"):
                for line in shown.splitlines():
                    assert line.removesuffix("...") in result.stdout


# With no matrix hardware, and little time, a recipe runs on a few cases of the portable back end.
STAND_IN = f"""#!/bin/bash
words=("${{@/#native/portable}}")
[[ $1 == conform ]] && words+=(--level quick -k 'combinations.python or tf32.round.tie')
[[ " $* " == *" --compile-only "* ]] && words+=(--list)
{shlex.quote(sys.executable)} -m pyjm "${{words[@]}}"
echo "$1 $?" >> "$HOME/statuses"
"""
# These install or build for minutes. .ci/run and the slow tests run what they do.
SETUP = re.compile(r"^(make|micromamba|cmake|tools/get-ocloc|python -m|pytest) ", re.MULTILINE)


@pytest.mark.device
@pages_with("sh")
def test_shell_recipes(page, tmp_path):
    command = tmp_path / "pyjm/bin/pyjm"
    command.parent.mkdir(parents=True)
    command.write_text(STAND_IN)
    command.chmod(0o755)
    variables = os.environ | {
        "HOME": str(tmp_path),
        "PATH": f"{command.parent}:{os.environ['PATH']}",
        "PYJM_CACHE_DIR": str(cache.folder().parent),
        "SLURM_ARRAY_TASK_ID": "1",
    }
    for block in blocks(page, "sh"):
        if SETUP.search(block):
            subprocess.run(["bash", "-n"], input=block, text=True, check=True)
            for target in re.findall(r"^make (\S+)", block, re.MULTILINE):
                subprocess.run(["make", "-n", target], cwd=ROOT, capture_output=True, check=True)
            for path in re.findall(r"\b(?:tools|tests|benchmarks)/\S+", block):
                assert (ROOT / path).exists()
            continue
        subprocess.run(["bash", "-ec", block], cwd=tmp_path, env=variables, check=True)
        for line in (tmp_path / "statuses").read_text().splitlines():
            assert line.endswith(" 0") or line == "merge 1", block  # only one shard has run


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
