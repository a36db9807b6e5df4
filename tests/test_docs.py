"""The manual agrees with the code: its examples, signatures, links and file names."""

import ast
import inspect
import os
import pkgutil
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from tools_needed import require_compiler

import pyjm
from pyjm._compiler import cache
from pyjm._hardware.profiles import PROFILES
from pyjm._rules.wording import Rule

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
    from pyjm._compiler.translation import translate
    from pyjm._devices.backends import NATIVE

    for block in blocks(page, "cpp"):
        source = NATIVE.source(f"{block}\nPYJM_KERNEL(1) k() {{}}", arch="pvc")
        assert "k" in translate(source)


def pattern_of(shown):
    """`...` stands for the rest of its line, and a version number for any other."""
    pattern = re.escape(shown).replace(re.escape("..."), ".*")
    return re.sub(r"\d+(\\\.\d+){2,}", lambda _: r"\d\S*", pattern)


def check_script(text, folder):
    """A comment after a print says what it prints, up to `...` or to a remark after a colon."""
    (folder / "page.py").write_text(text)
    result = subprocess.run([sys.executable, "page.py"], cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    for comment in re.findall(r"^ *print\(.*  # (.*)", text, re.MULTILINE):
        shown = comment if comment.endswith("...") else comment.partition(": ")[0]
        assert re.search(f"^{pattern_of(shown)}$", result.stdout, re.MULTILINE), result.stdout


def check_command(command, shown, folder):
    """A command succeeds, unless the page shows it finding an error."""
    program, *words = shlex.split(command, comments=True)
    assert program == "pyjm"
    if words[0] == "isa":
        require_compiler(words[words.index("--arch") + 1])
    result = subprocess.run(
        [sys.executable, "-m", "pyjm", *words], cwd=folder, capture_output=True, text=True
    )
    said = f"{command}\n{result.stdout}{result.stderr}"
    assert result.returncode == (1 if shown.startswith("error") else 0), said
    assert "Traceback" not in result.stderr, said
    assert result.stdout.strip(), said
    if shown:
        assert re.fullmatch(pattern_of(shown), result.stdout), said


@pytest.mark.device
@pages_with("python", "console")
def test_python_blocks_and_commands(page, tmp_path):
    check_script("\n".join(blocks(page, "python")), tmp_path)  # it may write a command's file
    for block in blocks(page, "console"):
        before, *sessions = re.split(r"^\$ ", block, flags=re.MULTILINE)
        assert before == "", "a console block starts with a command"
        for session in sessions:
            command, _, shown = session.partition("\n")
            check_command(command, shown, tmp_path)


# With no matrix hardware, and little time, a recipe runs on a few cases of the portable back end.
STAND_IN = f"""#!/bin/bash
words=("${{@/#native/portable}}")
[[ $1 == conform ]] && words+=(--level quick -k 'combinations.python or tf32.round.tie')
[[ " $* " == *" --compile-only "* ]] && words+=(--list)
echo "$1" >> "$HOME/commands"
exec {shlex.quote(sys.executable)} -m pyjm "${{words[@]}}"
"""
# These install or build for minutes. .ci/run and the slow tests run what they do.
SETUP = re.compile(
    r"^(make|micromamba|cmake|pyjm fetch|.venv/bin/python|python -m|pytest) ", re.MULTILINE
)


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
        (tmp_path / "commands").write_text("")
        result = subprocess.run(
            ["bash", "-ec", block], cwd=tmp_path, env=variables, capture_output=True, text=True
        )
        said = block + result.stdout + result.stderr
        commands = (tmp_path / "commands").read_text().split()
        assert commands == re.findall(r"^(?:exec \S+/)?pyjm (\w+)", block, re.MULTILINE), said
        if commands[-1] == "merge":  # only the first shard has run
            assert result.returncode == 1, said
            assert re.search(r"shards? 2/\d.* missing", result.stdout, re.DOTALL), said
        else:
            assert result.returncode == 0, said


def links(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


@pytest.mark.parametrize("page", list(filter(links, PAGES)), ids=lambda page: page.name)
def test_links(page):
    for target, anchor in links(page):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in map(anchor_of, headings), f"{target}#{anchor}"


FOLDERS = r"\.ci|benchmarks|conformance|docs|examples|pyjm|pytest_pyjm|sycl_src|tests|tools"
PATH = rf"(?:{FOLDERS})/[\w./*-]*"
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@every_page
def test_named_files_exist(page):
    text = page.read_text()
    paths = re.findall(rf"(?:`|`python |^pyjm \w+ |-- python )({PATH})", text, re.MULTILINE)
    paths += [f"sycl_src/include/{name}" for name in re.findall(r"<(pyjm/[\w./]+)>", text)]
    assert not [path for path in paths if not any(ROOT.glob(path))]


@every_page
def test_names_are_in_the_files_that_the_manual_gives(page):
    """The manual points at code by writing "`name` in `path`"."""
    places = re.findall(rf"`(\w+)`\s+in\s+`({PATH}\.\w+)`", page.read_text())
    assert not [
        (name, path)
        for name, path in places
        if not re.search(rf"\b{name}\b", (ROOT / path).read_text())
    ]


def documented_signatures():
    """The manual gives signatures in blocks marked `py`, and examples in those marked `python`."""
    for page in PAGES:
        for block in blocks(page, "py"):
            for signature in re.split(r"\n(?=\S)", block.strip()):
                name, _, parameters = signature.partition("(")
                (definition,) = ast.parse(f"def f({parameters}: pass").body
                yield name, f"({ast.unparse(definition.args)})"


def without_annotations(signature):
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return signature.replace(parameters=bare, return_annotation=signature.empty)


@pytest.mark.device
def test_signatures_are_the_real_ones():
    for name, parameters in documented_signatures():
        real = inspect.signature(pkgutil.resolve_name(name))
        assert parameters == str(without_annotations(real)), name


@pytest.mark.device
def test_every_function_has_its_signature_in_the_manual():
    functions = {f"pyjm.{name}" for name in pyjm.__all__ if inspect.isfunction(getattr(pyjm, name))}
    assert functions - {name for name, _ in documented_signatures()} == set()


def test_every_rule_and_profile_is_listed():
    page = (ROOT / "docs/restrictions.md").read_text()
    rules = page[page.index("## Errors") : page.index("## Profiles")]
    assert set(re.findall(r"^\| `([a-z-]+)` \|", rules, re.MULTILINE)) == set(Rule)
    intel_profiles = [name for name in PROFILES if not name.startswith("sm_")]
    assert not [name for name in intel_profiles if f"`{name}`" not in page]
