"""New virtual environments, which see nothing of the one that runs the tests."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

_INHERITED_BY_ACCIDENT = ("PYJM_", "PYTEST_", "PYTHONPATH", "OCL_ICD_", "LD_LIBRARY_PATH")


def other_python():
    """The newest supported Python that the machine has. That may be the running one."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    for candidate in (*pyenv.glob("versions/3.13*/bin/python"), shutil.which("python3.13")):
        if candidate and subprocess.run([candidate, "-V"], capture_output=True).returncode == 0:
            return candidate
    return sys.executable


class Environment:
    def __init__(self, home, python=sys.executable):
        self.home = home
        self.prefix = home / "venv"
        subprocess.run([python, "-m", "venv", self.prefix], check=True)

    def run(self, program, *arguments, status=0, cwd=None, variables=()):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(_INHERITED_BY_ACCIDENT)
        }
        done = subprocess.run(
            [self.prefix / "bin" / program, *arguments],
            env=inherited | {"PYJM_CACHE_DIR": str(self.home / "cache")} | dict(variables),
            cwd=cwd or self.home,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=1800,
        )
        assert done.returncode == status, done.stdout[-4000:]
        return done.stdout

    def python(self, code, **how):
        return self.run("python", "-c", code, **how)

    def install(self, *arguments):
        self.run("pip", "install", "--quiet", "--no-compile", *arguments)

    def version_of(self, package):
        return self.python(f"import importlib.metadata as m; print(m.version({package!r}))").strip()
