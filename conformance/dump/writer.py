"""Choosing the cases of a finished run, and writing a folder for each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyjm._compiler.disk_space import is_disk_full
from pyjm._testing.cases import Case
from pyjm._wording import counted

from ..plugin.batches import Build
from ..plugin.catalogue import Catalogue
from ..plugin.plan import Settings
from ..reports.model import FAILURES, Record, Report
from .binaries import BinaryMaker
from .folders import write_folder
from .programs import program_of
from .texts import Dump


@dataclass
class Dumped:
    cases: int = 0
    kept: list[Path] = field(default_factory=list)  # the user's files, under their new names
    errors: list[str] = field(default_factory=list)

    def summary(self) -> str:
        lines = [f"Dumped {counted(self.cases, 'case')}."]
        if not self.cases and not self.errors:
            lines = ["Nothing was dumped, as no case failed or was excused. See --dump-all."]
        lines += [f"A file that pyjm had not written is now {path}." for path in self.kept]
        return "\n".join([*lines, *self.errors])


class Dumper:
    def __init__(
        self,
        folder: Path,
        report: Report,
        catalogue: Catalogue,
        builds: Iterable[Build],
        settings: Settings,
    ) -> None:
        """`builds` are those in which the run compiled its kernels."""
        self._folder, self._report, self._settings = folder, report, settings
        self._catalogue, self._tests = catalogue, catalogue.test_by_case_id
        self._binaries = BinaryMaker(settings, builds)
        self._first_cases = {it.kernel.name: it for it in reversed(catalogue.cases) if it.kernel}
        self._records: dict[str, list[Record]] = defaultdict(list)
        for record in sorted(report.cases, key=_worst_first):
            self._records[record.id].append(record)

    def dump(self, cases: Sequence[Case], *, everything: bool) -> Dumped:
        dumped = Dumped()
        for case in cases:
            records = self._records[case.id]
            if not records or not (everything or _went_wrong(records[0])):
                continue
            if not (files := self._files_of(case, records)):
                continue
            try:
                dumped.kept += write_folder(self._folder / case.id, files)
                dumped.cases += 1
            except OSError as error:
                dumped.errors.append(
                    f"Cannot dump into {self._folder / case.id}: {error.strerror}."
                )
                if is_disk_full(error):
                    break
        return dumped

    def _files_of(self, case: Case, records: Sequence[Record]) -> dict[str, bytes]:
        worst, kernel = records[0], case.kernel
        if self._settings.compile_only and kernel:  # the result is a kernel's, which has no inputs
            case = self._first_cases[kernel.name]
        test = self._tests[case.id]
        if worst.shrunk_to and (smallest := self._catalogue.find_unlisted(worst.shrunk_to)):
            case, kernel = smallest[0], smallest[0].kernel
        program = program_of(case, test, worst, self._settings)
        if program is None and not _went_wrong(worst):
            return {}
        binaries = self._binaries.of(kernel, worst) if kernel else None
        return Dump(self._report, records, program, binaries).files()


def _went_wrong(record: Record) -> bool:
    return record.actual_outcome in FAILURES


def _worst_first(record: Record) -> tuple[bool, ...]:
    return record.outcome not in FAILURES, not _went_wrong(record), record.outcome == "unsupported"
