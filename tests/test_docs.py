"""Every code block of the manual runs, and every link leads somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
