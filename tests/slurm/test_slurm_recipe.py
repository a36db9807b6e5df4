"""The manual's Slurm recipe, word for word, on a real Slurm."""

import json
import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from one_node_cluster import listening_addresses, one_node_cluster

from pyjm._compiler import cache

pytestmark = [pytest.mark.slow, pytest.mark.device]

HERE = Path(__file__).parent
SECTION = (HERE.parents[1] / "docs/pvc.md").read_text().partition("## Run on a Slurm cluster")[2]

# With no PVC, and little time, the script gets the portable back end and a few cases.
STAND_IN = f"""#!/bin/bash
words=("${{@/#native/portable}}")
[[ $1 == conform ]] && words+=(-n 1 {shlex.quote(str(HERE / "watched_cases.py"))})
exec {shlex.quote(sys.executable)} -m pyjm "${{words[@]}}"
"""


def test_a_requeued_shard_runs_each_case_once_and_the_shards_merge(tmp_path, monkeypatch):
    from watched_cases import CASES_BEFORE_THE_REQUEUE, REQUEUED_TASK, cases, noted

    script, merge = re.findall(r"^```sh\n(.*?)^```", SECTION, re.MULTILINE | re.DOTALL)[:2]
    (tmp_path / "pyjm.sbatch").write_text(script)
    command = tmp_path / "pyjm/bin/pyjm"
    command.parent.mkdir(parents=True)
    command.write_text(STAND_IN)
    command.chmod(0o755)
    monkeypatch.setenv("PYJM_CACHE_DIR", str(cache.folder().parent))
    monkeypatch.setenv("HOME", str(tmp_path))
    journal = tmp_path / f"shard-{REQUEUED_TASK}.json.journal"

    def outputs():
        return "\n".join(path.read_text() for path in tmp_path.glob("*.out"))

    def is_in_the_middle():
        return noted("waiting") and journal.read_text().count("\n") > CASES_BEFORE_THE_REQUEUE

    with one_node_cluster(partition="pvc") as cluster:
        job = cluster.run("sbatch", "--parsable", "pyjm.sbatch", cwd=tmp_path)
        cluster.wait_until(lambda: is_in_the_middle() or cluster.has_no_jobs())
        assert is_in_the_middle(), outputs()
        cluster.run("scontrol", "requeue", f"{job}_{REQUEUED_TASK}")
        cluster.wait_until(cluster.has_no_jobs)
        accounts = cluster.run("scontrol", "--oneliner", "show", "job", job)
    assert listening_addresses(cluster.ports) == []
    tasks = re.findall(r"ArrayTaskId=(\d+) .* JobState=(\w+) .* Restarts=(\d+)", accounts)
    expected = [(task, "COMPLETED", f"{task == REQUEUED_TASK:d}") for task in "1234"]
    assert sorted(tasks) == expected, outputs()

    # Only the case that was cut short has started twice, and none has run to its end twice.
    every_id = Counter(case.id for case in cases("pvc", "full"))
    ((_, cut_short),) = noted("waiting")
    assert Counter(case for _, case in noted("ended")) == every_id
    assert Counter(case for _, case in noted("started")) == every_id + Counter([cut_short])
    assert {task for task, _ in noted("ended")} == set("1234")

    # The task's output keeps both of its tries.
    output = (tmp_path / f"slurm-{job}_{REQUEUED_TASK}.out").read_text()
    first_try, second_try = output.split("Running on ")[1:]
    assert "INCOMPLETE" in first_try
    assert f"{CASES_BEFORE_THE_REQUEUE} done in an earlier run" in second_try

    monkeypatch.setenv("PATH", str(command.parent), prepend=":")
    merged = subprocess.run(["bash", "-ec", merge], cwd=tmp_path, capture_output=True, text=True)
    assert merged.returncode == 0, merged.stdout + merged.stderr
    report = json.loads((tmp_path / "run.json").read_text())
    assert Counter(case["id"] for case in report["cases"]) == every_id
    assert report["counts"] == {"pass": len(every_id)}
    assert "PASSED" in (tmp_path / "run.html").read_text()
    assert not journal.exists()
