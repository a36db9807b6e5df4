"""Turning a log's records into findings. Their words come from pyjm/_rules/wording.py."""

import os
from dataclasses import replace
from typing import Any

from pyjm import _cxx_rules
from pyjm._hardware.elements import ELEMENTS
from pyjm._hardware.profiles import Profile
from pyjm._hardware.vocabulary import Form, Kind, Layout, Use
from pyjm._rules import wording
from pyjm._rules.access import Access
from pyjm._rules.combinations import use_text
from pyjm._rules.verdict import Finding, Verdict, verdict_of
from pyjm._rules.wording import Rule
from pyjm._sanitizer.log import Log

_ADDRESS_MASK = (1 << 64) - 1  # the log holds an address as a signed number


def verdict_of_log(log: Log, profile: Profile) -> Verdict:
    """One finding for each rule at each call site, in the order of the source."""
    records = log["records"][: max(int(log["recorded"]), 0)]
    # A record with no rules is one that the program died in the middle of.
    calls = [_RecordedCall(record, profile) for record in records if record["what"]["rules"]]
    found: dict[tuple[str, str, str], Finding] = {}
    for call in sorted(calls, key=lambda call: (call.file, call.line)):
        for rule in call.broken_rules:
            found.setdefault((call.place, call.function, rule), call.finding(rule))
    unrecorded = map(wording.log_is_full, _rules_in(int(log["overflown"])))
    return verdict_of([*found.values(), *unrecorded])


def _rules_in(bits: int) -> list[Rule]:
    return [Rule(name) for bit, name in _cxx_rules.RULE_BY_CODE.items() if bits >> bit & 1]


class _RecordedCall:
    """One `record` of <pyjm/checks/log.hpp>."""

    def __init__(self, record: Any, profile: Profile) -> None:
        self.profile = profile
        self.violation, self.signature = record["what"], record["call"]
        # After the terminator lies whatever the device's memory held before.
        self.file = os.fsdecode(bytes(record["file"]).partition(b"\0")[0])
        self.line = int(self.violation["line"])
        self.place = f"{self.file}:{self.line}"

        self.kind = Kind(_cxx_rules.OPERATION_BY_CODE[self.signature["operation"]])
        self.form = Form(_cxx_rules.FORM_BY_CODE[self.signature["form"]])
        self.use = Use(_cxx_rules.USE_BY_CODE[self.signature["use"]])
        self.types = [_cxx_rules.ELEMENT_BY_CODE[code] for code in self.signature["types"]]
        suffix = "_checked" if self.form == Form.CHECKED else ""
        self.function = f"joint_matrix_{self.kind}{suffix}"

        in_lane_0 = self.violation["first"]
        self.arguments = {name: int(in_lane_0[name]) for name in in_lane_0.dtype.names}
        # None if the call passed layout::dynamic, or a number that is no layout at all.
        self.layout = _cxx_rules.LAYOUT_BY_CODE.get(self.arguments["layout"])

    @property
    def broken_rules(self) -> list[Rule]:
        broken = _rules_in(int(self.violation["rules"]))
        if Rule.COMBINATION in broken and self.layout is None:
            return [Rule.COMBINATION]  # the others mean nothing in a layout that does not exist
        return broken

    def finding(self, rule: Rule) -> Finding:
        """The rule's finding, after the call's place, name and arguments."""
        found = self._explain(rule)
        is_access = self.kind in (Kind.LOAD, Kind.STORE)
        shows_arguments = is_access and rule != Rule.DIVERGENT_ARGUMENTS
        call = f"{self.function} ({self._arguments_text()})" if shows_arguments else self.function
        return replace(found, message=f"{self.place}: {call}: {found.message}")

    def _explain(self, rule: Rule) -> Finding:
        if rule == Rule.SUB_GROUP_SIZE:
            lanes, present = int(self.violation["lanes"]), int(self.violation["lanes_present"])
            return wording.wrong_sub_group_size(self.profile, lanes, present)
        if rule == Rule.DIVERGENT_ARGUMENTS:
            return self._explain_divergence()
        if rule == Rule.COMBINATION and self.layout is None:
            return wording.dynamic_layout()
        if rule == Rule.COMBINATION and self.kind == Kind.MAD:
            a, b, c, d = self.types
            m, n, k = (int(self.signature[name]) for name in ("rows", "cols", "depth"))
            return wording.missing_mad(self.profile, (a, b, c, d), m, n, k)
        if rule == Rule.BOUNDS and self.violation["capacity"] == _cxx_rules.OUTSIDE_ALLOCATIONS:
            return wording.outside_allocations(self.arguments["address"] & _ADDRESS_MASK)
        return wording.explain(rule, self._access())

    def _explain_divergence(self) -> Finding:
        lanes, calling = int(self.violation["lanes"]), int(self.violation["lanes_calling"])
        if calling != lanes:
            return wording.divergent_control_flow(lanes, calling)
        name = list(self.arguments)[self.violation["differing"]]
        lane, value = int(self.violation["lane"]), int(self.violation["own_value"])
        return wording.divergent_argument(name, lane, value, self.arguments[name])

    def _access(self) -> Access:
        given, capacity = self.arguments, int(self.violation["capacity"])
        access = Access(
            profile=self.profile,
            element=ELEMENTS[self.types[0]],
            stride=given["stride"],
            address=given["address"] & _ADDRESS_MASK,
            layout=Layout(self.layout or Layout.ROW_MAJOR),
            checked=self.form == Form.CHECKED,
            use=self.use,
            shape=(int(self.signature["rows"]), int(self.signature["cols"])),
            capacity=None if capacity == _cxx_rules.UNKNOWN_CAPACITY else max(capacity, 0),
        )
        if self.form != Form.REGULAR:
            access = replace(access, row_index=given["row_index"], col_index=given["col_index"])
        if self.form == Form.CHECKED:
            access = replace(access, height=given["height"], width=given["width"])
        return access

    def _arguments_text(self) -> str:
        access = self._access()
        shape = f"{self.signature['rows']}×{self.signature['cols']}"
        parts = [f"{shape} {access.element.name} {use_text(self.use)}"]
        if self.layout is not None:
            parts.append(self.layout)
        for name in ("stride", "row_index", "col_index", "height", "width"):
            if (value := getattr(access, name)) is not None:
                parts.append(f"{name} {value}")
        return ", ".join(parts)
