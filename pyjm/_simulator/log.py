"""What the stand-in drivers of a process tree have logged."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass
class KernelStatistics:
    launches: int = 0
    # By mnemonic. An instruction counts once for a whole sub-group.
    instructions: Counter[str] = field(default_factory=Counter)
    messages: Counter[str] = field(default_factory=Counter)
    bytes: Counter[str] = field(default_factory=Counter)  # read, written, and local either way


@dataclass
class BrokenRule:
    """A rule for 2D messages, with the first kernel and message that broke it."""

    kernel: str
    example: str
    launches: int = 0


@dataclass
class Log:
    """Unless statistics were asked for, `kernels` has only the first launch of each process."""

    faults: list[str] = field(default_factory=list)
    broken_rules: dict[str, BrokenRule] = field(default_factory=dict)
    kernels: dict[str, KernelStatistics] = field(
        default_factory=lambda: defaultdict(KernelStatistics)
    )


def read_log(path: Path) -> Log:
    log = Log()
    for event in _events(path):
        if event["event"] == "fault":
            log.faults.append(event["text"])
        elif event["event"] == "forbidden":
            rule = event["rule"]
            if rule not in log.broken_rules:
                log.broken_rules[rule] = BrokenRule(event["kernel"], event["example"])
            log.broken_rules[rule].launches += 1
        else:
            kernel = log.kernels[event["kernel"]]
            kernel.launches += 1
            kernel.instructions.update(event["instructions"])
            kernel.messages.update(event["messages"])
            kernel.bytes.update(event["bytes"])
    return log


def _events(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(errors="replace") as lines:
        for line in lines:
            if line.endswith("}\n"):  # a process that was killed may have left half a line
                yield json.loads(line, strict=False)
