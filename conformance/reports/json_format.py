"""The report as JSON. The model's annotations are the schema."""

import json
from collections import Counter
from dataclasses import MISSING, fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, Literal, TypeVar, get_args, get_origin

from .files import read_text
from .model import FORMAT, Record, Report

Model = TypeVar("Model")

_JSON_NAMES = {
    dict: "an object",
    list: "an array",
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
}


def record_json(record: Record) -> str:
    filled = {key: value for key, value in vars(record).items() if value not in ("", (), None)}
    if not record.launches:
        del filled["launches"]
    return json.dumps(filled, default=vars)


def report_json(report: Report) -> str:
    """One line for each case, so that grep and diff work on it."""
    head = {"format": FORMAT, "ok": not report.objection(), "counts": report.counts()}
    if report.simulated:
        head["passes_with_forbidden_messages"] = len(report.passes_with_forbidden_messages())
    head |= {key: value for key, value in vars(report).items() if key != "cases"}
    lines = [f' "{key}": {json.dumps(value, default=vars)},\n' for key, value in head.items()]
    cases = ",\n".join(f"  {record_json(record)}" for record in report.cases)
    return f'{{\n{"".join(lines)} "cases": [\n{cases}\n ]\n}}\n'


def read_report(path: Path) -> Report:
    try:
        data = json.loads(read_text(path, "a report"))
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(
            f"{path} is damaged, or is not JSON: {error}. "
            "Reports come from `pyjm conform --json FILE`."
        ) from None
    version = data.get("format") if isinstance(data, dict) else None
    if type(version) is not int or version < 1:
        raise ValueError(
            f'{path} is not a pyjm report: it has no "format" number. '
            "Reports come from `pyjm conform --json FILE`."
        )
    if version > FORMAT:
        raise ValueError(
            f"{path} is a newer report: its format is {version}, and this pyjm reads up to "
            f"{FORMAT}. Upgrade pyjm."
        )
    try:
        report = decode(Report, data, "report")
        _require_unique_cases(report)
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}.") from None
    if not report.cases and "planned" not in data:  # an empty shard says that it planned 0
        return replace(report, finished=False, stopped_because='it has no results and no "planned"')
    return report


def _require_unique_cases(report: Report) -> None:
    counted = Counter((record.id, record.device) for record in report.cases)
    for (case, device), count in counted.items():
        if count > 1:
            raise ValueError(f"it has {count} results for {case} on {device}")


def decode(model: type[Model], data: object, where: str) -> Model:
    """Builds a dataclass from JSON. Unknown keys are skipped: a later release may add some."""
    _require(dict, data, where)
    assert isinstance(data, dict)
    values = {}
    for name, annotation, is_required in _schema(model):  # type: ignore[arg-type]
        if name in data:
            values[name] = _decode_value(annotation, data[name], f"{where}.{name}")
        elif is_required:
            raise ValueError(f'{where} has no "{name}"')
    return model(**values)


@cache
def _schema(model: Any) -> list[tuple[str, Any, bool]]:
    return [
        (field.name, field.type, field.default is field.default_factory is MISSING)
        for field in fields(model)
    ]


def _decode_value(annotation: Any, value: Any, where: str) -> Any:
    if type(value) is annotation or (annotation is float and type(value) is int):
        return value
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        if value not in arguments:
            raise ValueError(f"{where} is {value!r:.40}, not one of {', '.join(arguments)}")
        return value
    if origin is UnionType:
        return None if value is None else _decode_value(arguments[0], value, where)
    if origin is tuple:
        _require(list, value, where)
        return tuple(
            _decode_value(arguments[0], item, f"{where}[{index}]")
            for index, item in enumerate(value)
        )
    if origin is dict:
        _require(dict, value, where)
        return {key: _decode_value(arguments[1], value[key], f"{where}.{key}") for key in value}
    if isinstance(annotation, type) and is_dataclass(annotation):
        return decode(annotation, value, where)
    _require(annotation, value, where)
    return value


def _require(kind: type, value: object, where: str) -> None:
    if type(value) is not kind:
        raise ValueError(f"{where} is {value!r:.40}, but should be {_JSON_NAMES[kind]}")
