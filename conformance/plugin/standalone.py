"""The plugin of a plain pytest run. Its cases run in pytest's own process, so --pdb works."""

import tempfile
from pathlib import Path

import pytest

from pyjm._arguments import one_of
from pyjm._devices import discovery
from pyjm._devices.target import BACKEND_CHOICES
from pyjm._testing.cases import Case

from . import machine
from .batches import Build
from .builds import builds_of, plan_batches
from .catalogue import LEVELS, Catalogue
from .execute import Executor
from .hooks import CasePlugin
from .plan import Settings, parse_seed
from .workspace import Workspace


class StandalonePlugin(CasePlugin):
    def __init__(self, config: pytest.Config) -> None:
        def option(name: str, default: str) -> str:
            value: str | None = config.getoption(f"pyjm_{name}")
            return default if value is None else value

        level = one_of("level", option("level", "quick"), LEVELS)
        backend = one_of("backend", option("backend", "auto"), BACKEND_CHOICES)
        seed, device = parse_seed(option("seed", "0")), option("device", "")
        targets = machine.choose_targets(
            [device] if device else [], config.getoption("pyjm_arch"), backend
        )
        if len(targets) > 1:
            raise ValueError(
                f"--pyjm-device {device} means {len(targets)} devices, and pytest takes one. Name "
                "one, or use `pyjm conform --device all`."
            )
        target = targets[0]
        settings = Settings(
            arch=target.arch,
            backend=target.backend,
            level=level,
            seed=seed,
            load_store_opt=machine.load_store_opt(None),
        )
        folder = tempfile.TemporaryDirectory(prefix="pyjm-")
        config.add_cleanup(folder.cleanup)
        workspace = Workspace(Path(folder.name))
        files = workspace.files_of("pytest")
        config.add_cleanup(files.close)
        self._device = discovery.name_of(target.device)
        super().__init__(settings, Executor(settings, self._device, workspace, files))
        self._builds: dict[int, Build] = {}  # by the identity of a case

    def build_of(self, case: Case) -> Build:
        return self._builds[id(case)]

    def pytest_report_collectionfinish(self) -> str:
        settings = self.settings
        return (
            f"pyjm: {self._device}, profile {settings.arch}, {settings.backend} back end, "
            f"level {settings.level}, seed {settings.seed}"
        )

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Brings the cases of a kernel together, which several test functions may share."""
        places = [place for place, item in enumerate(items) if self.case_of(item)]
        ours = [items[place] for place in places]
        order: dict[int, int] = {}
        for catalogue in self._cases_by_catalogue(ours):
            order |= {id(case): len(order) + rank for rank, case in enumerate(catalogue.cases)}
        ours.sort(key=lambda item: order[id(self.case_of(item))])
        for place, item in zip(places, ours, strict=True):
            items[place] = item

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """Plans the builds, now that -k and --lf have chosen the cases."""
        for catalogue, cases in self._cases_by_catalogue(session.items).items():
            by_id = {case.id: case for case in cases}
            for batch in plan_batches(
                cases, builds_of(catalogue.cases, self.settings), self.settings
            ):
                self._builds |= {id(by_id[case_id]): batch.kernels for case_id in batch.cases}

    def _cases_by_catalogue(self, items: list[pytest.Item]) -> dict[Catalogue, list[Case]]:
        found: dict[Catalogue, list[Case]] = {}
        for item in items:
            if isinstance(item, pytest.Function) and (case := self.case_of(item)):
                found.setdefault(self.catalogue_of(item.function), []).append(case)
        return found
