"""What the controller decides before any worker starts, and what workers read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    catalogue: str  # the module with `cases` and `empty_cells`; each worker imports it anew
    arch: str
    backend: str
    level: str
    compile_only: bool
    seed: int
    load_store_opt: int | None
    case_timeout: float
    build_timeout: float

    @property
    def allows_block_io(self) -> bool:
        return self.load_store_opt in (None, 3)


@dataclass(frozen=True)
class Batch:
    """Cases that go to one worker together, and the kernels of their shared build."""

    kernels: tuple[str, ...]
    cases: tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    settings: Settings
    devices: tuple[str, ...]
    batches: tuple[Batch, ...]

    def case_ids(self) -> list[str]:
        """In the order of the pytest items that every worker collects."""
        return [case_id for batch in self.batches for case_id in batch.cases]
