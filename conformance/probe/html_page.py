"""The probe's results as maps, in one HTML page with no script and nothing to fetch."""

from collections import defaultdict
from pathlib import Path

import jinja2

from ..reports import wording
from .survey import NO_JUDGEMENT, RESULTS, Observation, Survey, tally, value_label

_MARKS = dict(zip(RESULTS, "✓✗CTB·", strict=True))

Map = dict[tuple[str, str], dict[int, list[Observation]]]  # by tile and form, and then by value


def survey_html(survey: Survey) -> str:
    folder = Path(__file__).parent
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, folder.parent / "reports/templates"]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("page.html").render(
        survey=survey,
        no_judgement=NO_JUDGEMENT,
        marks=_MARKS,
        map_of=_map_of,
        tally=tally,
        value_label=value_label,
    )
    return wording.printable(page)


def _map_of(observations: list[Observation]) -> Map:
    """A cell has a load and a store, on which pyjm has one verdict."""
    cells: Map = defaultdict(lambda: defaultdict(list))
    for each in observations:
        cells[each.tile, each.form][each.value].append(each)
    return cells
