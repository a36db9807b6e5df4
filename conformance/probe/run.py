"""Runs the probes in one supervised worker, and puts pyjm's verdict beside each result."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, cast

import pyjm
from pyjm._devices.backends import BACKENDS
from pyjm._devices.target import Target
from pyjm._interruption import Interruption
from pyjm._simulator.driver_reports import DEVICE_NAME
from pyjm.testing import Case

from ..plugin import machine
from ..plugin.builds import builds_of, plan_batches
from ..plugin.catalogue import Catalogue
from ..plugin.plan import Plan, Settings
from ..reports.expectations import Expectations
from ..reports.model import FAILURES, Record, Report
from ..runner.results import STILL_RUNNING, Results
from ..runner.session import environment, run_plan
from . import cases
from .boundaries import Probe
from .survey import Evidence, Observation, Result, Survey, SweptArgument

_BUILD_SECONDS = 600
_SECONDS_BETWEEN_DRAFTS = 2


class ProbeRun:
    def __init__(self, target: Target, rules: Sequence[str], timeout: float) -> None:
        """With no `rules`, it crosses the limits of them all."""
        self._device = machine.describe(target)
        self._settings = settings = Settings(
            target.arch,
            target.backend,
            cases.LEVEL,
            load_store_opt=machine.load_store_opt(None),
            case_timeout=timeout,
            build_timeout=_BUILD_SECONDS,
            rebuilds_on_gpus=True,
        )
        self._cases: dict[str, Case] = {}
        self._probes: list[Probe] = []
        every_case = Catalogue([cases], settings.arch, settings.level).cases
        for case in every_case:
            probe = cast(Probe, case.arguments["probe"])
            if not rules or set(rules).intersection(probe.boundary.rules):
                self._cases[case.id] = case
                self._probes.append(probe)
        if not self._probes:
            raise ValueError(
                f"the profile {settings.arch} has no access that {', '.join(rules)} applies to. "
                "Leave out --rule."
            )
        self._builds = builds_of(every_case, settings)
        self.size = len(self._probes)
        self.signal = 0  # the one that ended the run

    def execute(self, save_draft: Callable[[Survey], None]) -> Survey:
        """An access may take the machine down, so results go to `save_draft` as they come."""
        settings, device = self._settings, self._device
        batches = plan_batches(list(self._cases.values()), self._builds, settings)
        plan = Plan(settings, (device.id,), batches, (cases.__file__,))
        blank = self._blank_survey()
        records: dict[str, Record] = {}
        next_draft = 0.0

        def keep(record: Record) -> None:
            nonlocal next_draft
            records[record.id] = record
            if time.monotonic() > next_draft:
                save_draft(self._filled(blank, records, STILL_RUNNING))
                next_draft = time.monotonic() + _SECONDS_BETWEEN_DRAFTS

        save_draft(self._filled(blank, records, STILL_RUNNING))
        head = Report(settings.arch, settings.backend, (device,), cases=())
        results = Results(head, Expectations(()), None, None, keep, lambda _: "")
        variables = machine.driver_settings(device.is_gpu, settings.load_store_opt)
        with Interruption() as interruption, environment(variables):
            try:
                # With a second worker, a reset of the GPU would be blamed on that one's access too.
                stopped_because = run_plan(plan, self._cases, results, workers=1)
            except KeyboardInterrupt:
                self.signal, stopped_because = interruption.signal, "interrupted"
            interruption.is_armed = False
            return self._filled(blank, records, stopped_because)

    def _blank_survey(self) -> Survey:
        settings = self._settings
        boundaries = {probe.boundary.name: probe.boundary for probe in self._probes}
        return Survey(
            evidence="none",
            device=self._device,
            arch=settings.arch,
            backend=settings.backend,
            offset_overloads=machine.whose_offset_overloads(settings.arch, settings.backend),
            load_store_opt=settings.load_store_opt,
            versions=machine.versions(),
            environment=machine.compiler_variables(),
            started=datetime.now(UTC).isoformat(timespec="seconds"),
            finished=False,
            stopped_because="",
            boundaries=tuple(
                SweptArgument(each.name, each.title, each.rules, each.argument, each.unit)
                for each in boundaries.values()
            ),
            probes=tuple(with_verdict(probe, settings.arch) for probe in self._probes),
        )

    def _filled(self, blank: Survey, records: dict[str, Record], stopped_because: str) -> Survey:
        finished = len(records) == self.size
        return replace(
            blank,
            evidence=self._evidence(records.values()),
            finished=finished,
            stopped_because="" if finished else stopped_because,
            probes=tuple(
                _with_result(probe, records[probe.id]) if probe.id in records else probe
                for probe in blank.probes
            ),
        )

    def _evidence(self, records: Iterable[Record]) -> Evidence:
        if not any(record.launches for record in records):
            return "none"
        if not BACKENDS[self._settings.backend].uses_matrix_engine:
            return "portable"
        return "simulated" if self._device.name == DEVICE_NAME else "hardware"


def with_verdict(probe: Probe, arch: str) -> Observation:
    access, tile, at = probe.access, probe.access.tile, probe.at
    arguments: dict[str, Any] = {
        "dtype": tile.element.name,
        "use": tile.use,
        "shape": tile.shape,
        "layout": tile.layout,
        "stride": at.stride,
        "address": at.misalignment,
    }
    if access.form != "regular":
        arguments |= {"row_index": at.row_index, "col_index": at.col_index}
    if at.extent is not None:
        arguments |= {"checked": True, "height": at.extent[0], "width": at.extent[1]}
    verdict = pyjm.check(arch=arch, **arguments)
    return Observation(
        id=probe.id,
        boundary=probe.boundary.name,
        value=probe.value,
        direction=access.direction,
        form=access.form,
        tile=f"{tile.use} {tile.element.name} {tile.rows}x{tile.cols} {tile.layout}",
        arguments=arguments,
        verdict="error" if verdict.errors else "warning" if verdict.warnings else "legal",
        errors=tuple(finding.rule for finding in verdict.errors),
        warnings=tuple(finding.rule for finding in verdict.warnings),
        result="not run",
    )


def _with_result(probe: Observation, record: Record) -> Observation:
    return replace(
        probe,
        result=result_of(record),
        message=record.message,
        cell_map=record.cell_map,
        log=record.log,
        broken_2d_rules=record.broken_2d_rules,
    )


def result_of(record: Record) -> Result:
    """What happened, whether or not the suite would excuse it."""
    outcome = record.excuse.actual if record.excuse else record.outcome
    if outcome == "unsupported" or record.stage == "unproven":
        return "not run"
    if outcome not in FAILURES:
        return "right"
    if record.stage in ("source", "build"):
        return "did not build"
    if outcome == "timeout":
        return "timeout"
    # An error from the runtime, such as a lost device, is how a GPU's crash reaches its host.
    return "wrong" if record.stage == "result" else "crash"
