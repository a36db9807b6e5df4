"""Tables that read well in a terminal, and can be pasted into the docs."""

from rich import box
from rich.console import Console
from rich.table import Table

_NEVER_WRAPS = 1000  # columns


def print_table(titles: list[str], rows: list[list[str]]) -> None:
    table = Table(*titles, box=box.MARKDOWN)
    for row in rows:
        table.add_row(*row)
    Console(width=_NEVER_WRAPS, markup=False, highlight=False).print(table)
