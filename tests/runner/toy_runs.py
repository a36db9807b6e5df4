"""Runs `pyjm conform` on the toy cases, as a process of its own."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Finished:
    status: int
    output: str
    folder: Path

    @property
    def report(self):
        return json.loads((self.folder / "report.json").read_text())

    @property
    def cases(self):
        return {case["id"]: case for case in self.report["cases"]}

    @property
    def outcomes(self):
        return {case_id: case["outcome"] for case_id, case in self.cases.items()}


def start(folder, *arguments, **variables):
    script = Path(__file__).with_name("toy_cases.py")
    device = [] if {"--device", "--compile-only"} & set(arguments) else ["--device", "cpu"]
    # These tests may themselves run in an xdist worker, which the toy cases must not mistake.
    inherited = {name: value for name, value in os.environ.items() if "XDIST" not in name}
    return subprocess.Popen(
        [sys.executable, script, *device, "-n", "1", "--json", "report.json", *arguments],
        cwd=folder,
        env=inherited | {"PYJM_TOY_RUN": "1"} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def finish(process, folder):
    try:
        output, _ = process.communicate(timeout=600)
    finally:
        process.kill()
    return Finished(process.returncode, output, folder)


def conform(folder, *arguments, **variables):
    return finish(start(folder, *arguments, **variables), folder)
