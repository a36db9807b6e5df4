"""Turning a log's records into findings. Their words come from the wording modules."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pyjm import _cxx_rules
from pyjm._hardware.elements import ELEMENTS
from pyjm._hardware.gaps import Gap, find_gap
from pyjm._hardware.operation import MadOperation, Operation, TileOperation
from pyjm._hardware.profiles import Profile
from pyjm._hardware.vocabulary import Form, Kind, Layout, Use
from pyjm._rules import wording
from pyjm._rules.access import Access
from pyjm._rules.combinations import use_text
from pyjm._rules.verdict import Finding, Verdict, verdict_of
from pyjm._rules.wording import Rule
from pyjm._sanitizer import memory_wording
from pyjm._sanitizer.arrays import ListedArray
from pyjm._sanitizer.log import Log

_ADDRESS_MASK = (1 << 64) - 1  # the log holds an address as a signed number
# The tiles that each call reads, in the order of their bits in `unset_tiles`.
_INPUTS = {Kind.MAD: ("A", "B", "the accumulator C"), Kind.COPY: ("the source",)}


def verdict_of_log(log: Log, profile: Profile, arrays: Sequence[ListedArray] = ()) -> Verdict:
    """One finding for each rule at each call site, in the order of the source.

    `arrays` are what the log's first allocations hold.
    """
    records = log["records"][: max(int(log["recorded"]), 0)]
    # A record with no rules is one that the program died in the middle of.
    calls = [
        _RecordedCall(record, profile, arrays) for record in records if record["what"]["rules"]
    ]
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

    def __init__(self, record: Any, profile: Profile, arrays: Sequence[ListedArray]) -> None:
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
        suffix = f"_{self.form}" if self.form in (Form.CHECKED, Form.FALLBACK) else ""
        self.function = f"joint_matrix_{self.kind}{suffix}"

        in_lane_0 = self.violation["first"]
        self.arguments = {name: int(in_lane_0[name]) for name in in_lane_0.dtype.names}
        # None if the call passed layout::dynamic, or a number that is no layout at all.
        self.layout = _cxx_rules.LAYOUT_BY_CODE.get(self.arguments["layout"])

        self.known = self.violation["known"]
        self.allocation = int(self.known["allocation"])
        self.array = arrays[self.allocation] if 0 <= self.allocation < len(arrays) else None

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
            mad = self._mad()
            return wording.missing_mad(self.profile, mad.types, *mad.shape)
        if rule == Rule.COMPILER_GAP:
            return wording.compiler_gap(self._gap(), self.profile)
        if rule == Rule.UNSET_TILE:
            inputs, bits = _INPUTS.get(self.kind, ("the tile",)), int(self.known["unset_tiles"])
            return wording.unset_tiles([name for bit, name in enumerate(inputs) if bits >> bit & 1])
        if rule == Rule.MISSING_BARRIER:
            return memory_wording.missing_barrier(self.kind, int(self.known["rival_line"]))
        if rule == Rule.BOUNDS:
            return self._explain_bounds()
        access = self._access()
        if rule == Rule.STRIDE_MISMATCH and self.array:
            return memory_wording.stride_mismatch(access, self.array)
        if rule == Rule.LAYOUT_MISMATCH and self.array:
            return memory_wording.layout_mismatch(access, self.array)
        if rule == Rule.ROW_OVERRUN and rule not in access.evaluate().broken:
            return memory_wording.row_overrun(access, self.array)
        return wording.explain(rule, access)

    def _explain_bounds(self) -> Finding:
        is_nowhere = self.known["capacity"] == _cxx_rules.OUTSIDE_ALLOCATIONS
        if self.allocation == _cxx_rules.IN_SCRATCH:
            return memory_wording.scratch_not_local()
        if self.form == Form.FALLBACK:
            return memory_wording.fallback_beyond(self.array)
        if self.allocation == _cxx_rules.IN_LOCAL_MEMORY:
            if is_nowhere:
                return memory_wording.outside_local_memory()
            return memory_wording.beyond_local_memory(self._access())
        if is_nowhere:
            return wording.outside_allocations(self.arguments["address"] & _ADDRESS_MASK)
        if self.array:
            return memory_wording.beyond_array(self._access(), self.array)
        return wording.explain(Rule.BOUNDS, self._access())

    def _mad(self) -> MadOperation:
        a, b, c, d = self.types
        m, n, k = (int(self.signature[name]) for name in ("rows", "cols", "depth"))
        return MadOperation((a, b, c, d), (m, n, k), int(self.violation["lanes"]))

    def _gap(self) -> Gap:
        """The device only knows that there is one."""
        operations: list[Operation] = [self._mad()]
        if self.kind != Kind.MAD:
            rows, cols = int(self.signature["rows"]), int(self.signature["cols"])
            layout, lanes = self.layout or Layout.ROW_MAJOR, int(self.violation["lanes"])
            kinds = [self.kind, Kind.APPLY_COORDINATES] if self.kind == Kind.APPLY else [self.kind]
            tile = (self.types[0], self.use, rows, cols, layout, self.form)
            operations = [TileOperation(kind, *tile, sub_group_size=lanes) for kind in kinds]
        gap = find_gap(self.profile.name, operations)
        assert gap is not None, "rules/gaps.hpp is out of date: run tools/gaps_header.py"
        return gap

    def _explain_divergence(self) -> Finding:
        lanes, calling = int(self.violation["lanes"]), int(self.violation["lanes_calling"])
        if calling != lanes:
            return wording.divergent_control_flow(lanes, calling)
        name = list(self.arguments)[self.violation["differing"]]
        lane, value = int(self.violation["lane"]), int(self.violation["own_value"])
        return wording.divergent_argument(name, lane, value, self.arguments[name])

    def _access(self) -> Access:
        given, capacity = self.arguments, int(self.known["capacity"])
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
        if self.form in (Form.CHECKED, Form.FALLBACK):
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
        if self.form == Form.FALLBACK:
            parts.append(f"col_stride {self.arguments['col_stride']}")
        return ", ".join(parts)
