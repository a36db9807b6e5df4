"""The coverage matrix: a table for each module, and in each cell the outcomes of its cases."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby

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
        return sorted({row for row, _ in self.cells}, key=natural_order)

    @property
    def columns(self) -> list[str]:
        return sorted({column for _, column in self.cells}, key=natural_order)

    @property
    def headings(self) -> list[list[tuple[str, int]]]:
        """Rows of labels and their spans. Columns that begin with the same words share a label."""
        words = [column.split() for column in self.columns]
        if len({len(column) for column in words}) > 1:
            return [[(column, 1) for column in self.columns]]
        return [
            [
                (start[-1], len(list(group)))
                for start, group in groupby(column[:depth] for column in words)
            ]
            for depth in range(1, len(words[0]) + 1)
        ]

    @property
    def whole(self) -> Cell:
        return Cell([record for cell in self.cells.values() for record in cell.records])

    @property
    def reasons(self) -> list[str]:
        """Why cells are empty; the page numbers them as footnotes."""
        cells = [cell for cell in self.cells.values() if not cell.records]
        return list(dict.fromkeys(cell.empty_because for cell in cells))


def natural_order(label: str) -> str:
    """8x16 before 16x16."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), label)


def varied(records: list[Record], count: int) -> list[Record]:
    """A sample from as many modules and cells as possible, so that one fault cannot fill it."""
    in_cell: Counter[tuple[str, str]] = Counter()
    in_module: Counter[tuple[str, int]] = Counter()
    ranked = []
    for position, record in enumerate(records):
        in_cell[record.row, record.column] += 1
        turn = in_cell[record.row, record.column]
        in_module[record.module, turn] += 1
        ranked.append((turn, in_module[record.module, turn], position))
    return [records[position] for position in sorted(rank[-1] for rank in sorted(ranked)[:count])]


def results_by_rule(report: Report) -> dict[str, Cell]:
    """The rules with the most failures come first."""
    cells: dict[str, Cell] = {}
    for record in report.cases:
        if record.rule:
            cells.setdefault(record.rule, Cell()).records.append(record)
    failures = Counter(record.rule for record in report.failures())
    return {rule: cells[rule] for rule in sorted(cells, key=lambda rule: (-failures[rule], rule))}


def coverage_tables(report: Report) -> dict[str, Table]:
    tables: dict[str, Table] = {}
    for record in report.cases:
        module = record.module
        row = record.row.removeprefix(f"{module}: ")
        tables.setdefault(module, Table()).cell(row, record.column).records.append(record)
    rows = {module: set(table.rows) for module, table in tables.items()}
    for empty in report.empty_cells:
        module, _, row = empty.row.partition(": ")
        # A narrow selection shows only the rows that it touched.
        if module in tables and (row in rows[module] or not (report.keyword or report.shard)):
            tables[module].cell(row, empty.column).empty_because = empty.reason
    return tables
