"""The coverage matrix: a table for each module, and in each cell the outcomes of its cases."""

import re
from collections import Counter
from dataclasses import dataclass, field

from .model import Outcome, Record, Report

# A cell takes the colour of the first of these that it holds.
_WORST_FIRST: tuple[Outcome, ...] = (
    *("crash", "timeout", "fail"),
    *("xfail", "xpass", "unsupported"),
    *("pass", "built"),
)


@dataclass
class Cell:
    records: list[Record] = field(default_factory=list)
    empty_because: str = ""

    @property
    def counts(self) -> dict[Outcome, int]:
        counted = Counter(record.outcome for record in self.records)
        return {outcome: counted[outcome] for outcome in _WORST_FIRST if counted[outcome]}

    @property
    def worst(self) -> Outcome:
        return next(iter(self.counts))


@dataclass
class Table:
    cells: dict[tuple[str, str], Cell] = field(default_factory=dict)

    def cell(self, row: str, column: str) -> Cell:
        return self.cells.setdefault((row, column), Cell())

    @property
    def rows(self) -> list[str]:
        return sorted({row for row, _ in self.cells}, key=_natural_order)

    @property
    def columns(self) -> list[str]:
        return sorted({column for _, column in self.cells}, key=_natural_order)

    @property
    def whole(self) -> Cell:
        return Cell([record for cell in self.cells.values() for record in cell.records])

    @property
    def reasons(self) -> list[str]:
        """Why cells are empty; the page numbers them as footnotes."""
        cells = [cell for cell in self.cells.values() if not cell.records]
        return list(dict.fromkeys(cell.empty_because for cell in cells))


def _natural_order(label: str) -> str:
    """8x16 before 16x16."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), label)


def coverage_tables(report: Report) -> dict[str, Table]:
    tables: dict[str, Table] = {}
    for record in report.cases:
        module = record.id.partition(".")[0]
        row = record.row.removeprefix(f"{module}: ")
        tables.setdefault(module, Table()).cell(row, record.column).records.append(record)
    rows = {module: set(table.rows) for module, table in tables.items()}
    for empty in report.empty_cells:
        module, _, row = empty.row.partition(": ")
        # A narrow selection shows only the rows that it touched.
        if module in tables and (row in rows[module] or not (report.keyword or report.shard)):
            tables[module].cell(row, empty.column).empty_because = empty.reason
    return tables
