"""The settings of a run, and its cases in batches. Workers read these from the controller."""

import math
import re
from dataclasses import dataclass

from pyjm._testing.cases import Case
from pyjm._testing.kernels import KernelSource


@dataclass(frozen=True)
class Settings:
    arch: str
    backend: str
    level: str
    files: tuple[str, ...] = ()  # a user's own test modules, which take the suite's place
    named_cases: tuple[str, ...] = ()  # IDs that the user gave, which no level need list
    compile_only: bool = False
    seed: int = 0
    load_store_opt: int | None = None
    case_timeout: float = math.inf
    build_timeout: float = math.inf
    # On a GPU the driver's compiler is under test, so `pyjm conform` calls it for every kernel,
    # with no cache. It may abort its process, which only a supervised worker can afford.
    rebuilds_on_gpus: bool = False

    @property
    def allows_block_io(self) -> bool:
        return self.load_store_opt in (None, 3)


@dataclass(frozen=True)
class Batch:
    """Cases that go to one worker together, and the kernels of their shared build."""

    kernels: tuple[KernelSource, ...]
    cases: tuple[str, ...]  # their IDs


@dataclass(frozen=True)
class Plan:
    settings: Settings
    devices: tuple[str, ...]
    batches: tuple[Batch, ...]
    test_files: tuple[str, ...]  # those that pytest has to collect
    kernel_cases: tuple[Case, ...] = ()  # under --compile-only, these are all the cases

    def case_ids(self) -> list[str]:
        """In the order of the pytest items that every worker collects."""
        return [case_id for batch in self.batches for case_id in batch.cases]


def parse_seed(text: str) -> int:
    match = re.fullmatch(r"(0x[0-9a-f]{1,16})|(\d{1,20})", text.strip().lower())
    if not match:
        raise ValueError(f"the seed {text!r} is not a whole number from 0 to 2^64")
    return int(match[0], 16 if match[1] else 10)
