"""One run, from the choice of cases to the finished report."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from pyjm._compiler import cache
from pyjm._compiler.disk_space import disk_full_error, is_disk_full
from pyjm._interruption import Interruption
from pyjm._simulator.driver_reports import DEVICE_NAME

from ..dump.writer import Dumped, Dumper
from ..oracle.combinations import ENGINES
from ..plugin import machine
from ..plugin.batches import kernels_of, take_shard
from ..plugin.builds import builds_of, plan_batches, source_of
from ..plugin.catalogue import Catalogue, suite
from ..plugin.functions import other_tests
from ..plugin.modules import file_of, modules_to_run
from ..plugin.plan import Plan, Settings
from ..reports.expectations import Expectations
from ..reports.journal import Journal
from ..reports.model import Device, EmptyCell, Report, Shard, selection_digest
from . import compile_only
from .progress import shown_progress
from .reproduce import command_for
from .results import STILL_RUNNING, Results
from .resume import journal_path
from .selection import Selection, one_for_each_kernel
from .session import environment, run_plan
from .shrinking import shrink_failures


class Run:
    is_open_ended = False  # whether it plans more cases as it goes
    after_an_interruption = "the same command with --resume continues it"

    def __init__(self, settings: Settings, selection: Selection, shard: Shard | None) -> None:
        settings = replace(settings, named_cases=selection.ids)
        self._settings, self._selection, self._shard = settings, selection, shard
        self._modules = modules_to_run(settings.files)
        self._catalogue = Catalogue(
            self._modules, settings.arch, settings.level, settings.named_cases
        )
        whole_level = self._catalogue.cases
        self._builds = builds_of(whole_level, settings)
        selection.require_known_rules(self._catalogue.citations)
        selected = selection.apply(whole_level, compile_only=settings.compile_only)
        self._digest = selection_digest(case.id for case in selected)
        self.cases = take_shard(selected, self._builds, shard) if shard else selected
        self.level = settings.level
        self.is_empty = not selected  # unlike a shard, which may rightly have no case
        self.hint = "" if selected else selection.hint(whole_level)  # why nothing is selected
        self.other_tests = [name for module in self._modules for name in other_tests(module)]
        self.signal = 0  # the one that ended the run

    def blank_report(self, devices: Sequence[Device], *, strict: bool) -> Report:
        settings = self._settings
        used_rules = {case.rule for case in self.cases}
        # The quick level samples the sweep, so most of its cells are empty for no other reason.
        empty_cells = self._catalogue.empty_cells if settings.level == "full" else {}
        return Report(
            arch=settings.arch,
            backend=settings.backend,
            devices=tuple(devices),
            offset_overloads=machine.whose_offset_overloads(settings.arch, settings.backend),
            compile_only=settings.compile_only,
            simulated=any(device.name == DEVICE_NAME for device in devices),
            strict=strict,
            level=settings.level,
            files=settings.files,
            keyword=self._selection.keyword,
            selection=self._digest,
            shard=self._shard,
            seed=settings.seed,
            load_store_opt=settings.load_store_opt,
            versions=machine.versions() | self._version_of_own_cases(),
            environment=machine.compiler_variables(),
            started=datetime.now(UTC).isoformat(timespec="seconds"),
            finished=False,
            stopped_because=STILL_RUNNING,
            planned=len(self.cases) * len(devices),
            kernels=len(kernels_of(self.cases)),
            rules={
                rule: text for rule, text in self._catalogue.citations.items() if rule in used_rules
            },
            empty_cells=tuple(EmptyCell(*cell, reason) for cell, reason in empty_cells.items()),
            cases=(),
        )

    def _version_of_own_cases(self) -> dict[str, str]:
        """After an edit of a user's file or of its headers, --resume must not take old results."""
        if not self._settings.files:
            return {}
        arch, backend = self._settings.arch, self._settings.backend
        texts = [file_of(module).read_bytes() for module in self._modules]
        sources = [source_of(build, arch, backend).text for build in self._builds]
        return {"your cases": cache.key_of(texts, sources)[:16]}

    def execute(
        self, so_far: Report, expectations: Expectations, json_path: Path | None, workers: int
    ) -> Report:
        """Runs what `so_far` lacks. An interruption gives a report too, and sets `signal`."""
        variables = machine.driver_settings(
            any(device.is_gpu for device in so_far.devices), self._settings.load_store_opt
        )
        journal = None
        with suppress(OSError):  # a read-only cache costs only --resume
            journal = Journal(journal_path(so_far, json_path), so_far)
        total = None if self.is_open_ended else so_far.planned
        with Interruption() as interruption, shown_progress(total) as advance:
            commands = partial(command_for, so_far, self._settings)
            results = Results(so_far, expectations, json_path, journal, advance, commands)
            try:
                with environment(variables):
                    stopped_because = self.run_cases(so_far, results, workers, math.inf)
            except OSError as error:
                if not is_disk_full(error):
                    raise
                stopped_because = str(disk_full_error(error))
            except KeyboardInterrupt:
                self.signal = interruption.signal
                stopped_because = f"interrupted; {self.after_an_interruption}"
            interruption.is_armed = False  # a second Ctrl-C must not cost the results
            report = results.report(stopped_because)
            results.save(report)
            if journal:
                journal.close(keep=not report.finished)
        return replace(report, stale_expectations=expectations.stale(report.cases, self._every_id))

    def run_cases(self, so_far: Report, results: Results, workers: int, deadline: float) -> str:
        """Returns why it stopped early, if it did. At `deadline`, only shrinking stops."""
        cases = {case.id: case for case in self.cases}
        stopped_because = run_plan(self._plan(so_far), cases, results, workers)
        if results.is_complete:
            shrink_failures(results, self._settings, deadline)
        return stopped_because

    def dump(self, report: Report, folder: Path, *, everything: bool) -> Dumped:
        settings = self._settings
        builds = [batch.kernels for batch in plan_batches(self.cases, self._builds, settings)]
        records = (replace(it, reproduce=command_for(report, settings, it)) for it in report.cases)
        report = replace(report, cases=tuple(records))  # a pass has no command yet
        dumper = Dumper(folder, report, self._catalogue, builds, settings)
        with environment(machine.driver_settings(False, settings.load_store_opt)):
            return dumper.dump(self.cases, everything=everything)

    def _plan(self, so_far: Report) -> Plan:
        settings, devices = self._settings, tuple(device.id for device in so_far.devices)
        batches = plan_batches(self.cases, self._builds, settings)
        if settings.compile_only:
            return Plan(settings, devices, batches, (compile_only.__file__,), tuple(self.cases))
        files = {self._catalogue.test_by_case_id[case.id].file for case in self.cases}
        return Plan(settings, devices, batches, tuple(map(str, sorted(files))))

    def _every_id(self) -> list[str]:
        """Of both levels and every kind of run, since one expectations file can serve them all."""
        arch = self._settings.arch
        cases = self._catalogue.cases + Catalogue(self._modules, arch, "full").cases
        if self._settings.files and arch in ENGINES:
            cases += suite(arch, "full").cases
        return [case.id for case in cases + one_for_each_kernel(cases)]
