"""A log's records in words. Loads and stores get those of `pyjm.check`."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pyjm import _cxx_rules
from pyjm._hardware.elements import ELEMENTS
from pyjm._hardware.profiles import Profile
from pyjm._rules.access import Access
from pyjm._rules.combinations import explain_tile, require_mad
from pyjm._rules.judge import judge
from pyjm._rules.verdict import Finding, RestrictionError, Verdict, verdict_of
from pyjm._sanitizer import log as layout

_ELEMENT_NAMES = list(_cxx_rules.ELEMENTS)  # both in the order of the C++ enumerators
_RULE_NAMES = list(_cxx_rules.RULE_IS_ERROR)
_ADDRESS_MASK = (1 << 64) - 1

Words = tuple[str, str]


def verdict_of_log(log: layout.Log, profile: Profile) -> Verdict:
    """One finding for each rule at each call site, in the order of the source."""
    records = log["records"][: max(int(log["recorded"]), 0)]
    # A record with no rules is one that the program died in the middle of.
    calls = [_Call(record, profile) for record in records if record["rules"]]
    found: dict[tuple[str, str, str], Finding] = {}
    for call in sorted(calls, key=lambda call: (call.file, call.line)):
        for rule in call.rules:
            found.setdefault((call.place, call.function, rule), call.finding(rule))
    return verdict_of([*found.values(), *map(_unrecorded, _rules_in(log["overflown"]))])


def _rules_in(bits: Any) -> Iterator[str]:
    return (name for index, name in enumerate(_RULE_NAMES) if int(bits) >> index & 1)


def _unrecorded(rule: str) -> Finding:
    return Finding(rule, "more calls break this rule than the log holds.", "Fix the others first.")


class _Call:
    def __init__(self, record: Any, profile: Profile) -> None:
        self.record = record
        self.profile = profile
        # After the terminator lies whatever the device's memory held before.
        self.file = os.fsdecode(bytes(record["file"]).partition(b"\0")[0])
        self.line = int(record["line"])
        self.place = f"{self.file}:{self.line}"
        self.operation = layout.OPERATIONS[record["operation"]]
        self.form = layout.FORMS[record["form"]]
        self.function = f"joint_matrix_{self.operation}" + "_checked" * (self.form == "checked")
        self.types = [_ELEMENT_NAMES[index] for index in record["types"]]
        self.first = {name: int(record["first"][name]) for name in layout.ARGUMENTS}

    @property
    def rules(self) -> list[str]:
        broken = list(_rules_in(self.record["rules"]))
        # The other rules mean nothing in a layout that does not exist.
        return ["combination"] if "combination" in broken and not self.has_memory_layout else broken

    def finding(self, rule: str) -> Finding:
        message, fix = self.words(rule)
        return Finding(rule, f"{self.place}: {self.function}{self.values(rule)}: {message}", fix)

    def words(self, rule: str) -> Words:
        if rule == "sub-group-size":
            return self.sub_group_size()
        if rule == "divergent-arguments":
            return self.divergence()
        if rule == "combination":
            return self.combination()
        if rule == "bounds" and self.record["capacity"] == layout.OUTSIDE_ALLOCATIONS:
            return (
                f"the pointer {self.first['address'] & _ADDRESS_MASK:#x} is out of bounds: it lies "
                "in none of the device's allocations.",
                "Keep the offset that is added to it inside the array, and do not free it early.",
            )
        verdict = judge(self.access())
        finding = next(one for one in verdict.errors + verdict.warnings if one.rule == rule)
        return finding.message, finding.fix

    def access(self) -> Access:
        given, capacity = self.first, int(self.record["capacity"])
        access = Access(
            self.profile,
            ELEMENTS[self.types[0]],
            given["stride"],
            given["address"] & _ADDRESS_MASK,
            layout.LAYOUTS[given["layout"]] if self.has_memory_layout else "row_major",
            self.form == "checked",
            layout.USES[self.record["use"]],
            (int(self.record["rows"]), int(self.record["cols"])),
            capacity=None if capacity == layout.UNKNOWN_CAPACITY else max(capacity, 0),
        )
        if self.form != "regular":
            access = replace(access, row_index=given["row_index"], col_index=given["col_index"])
        if self.form == "checked":
            access = replace(access, height=given["height"], width=given["width"])
        return access

    @property
    def has_memory_layout(self) -> bool:
        return 0 <= self.first["layout"] < layout.LAYOUTS.index("dynamic")

    def values(self, rule: str) -> str:
        if self.operation not in ("load", "store") or rule == "divergent-arguments":
            return ""
        access = self.access()
        use = "accumulator" if access.use == "accumulator" else str(access.use).upper()
        parts = [f"{self.record['rows']}×{self.record['cols']} {access.element.name} {use}"]
        parts += [access.layout] * self.has_memory_layout
        names = ("stride", "row_index", "col_index", "height", "width")
        parts += [f"{name} {v}" for name in names if (v := getattr(access, name)) is not None]
        return f" ({', '.join(parts)})"

    def combination(self) -> Words:
        if not self.has_memory_layout:
            return "memory cannot have a dynamic layout.", "Pass row_major or col_major."
        if self.operation != "mad":
            return explain_tile(self.access())
        a, b, c, d = self.types
        m, n, k = (int(self.record[name]) for name in ("rows", "cols", "depth"))
        try:
            require_mad(self.profile, (a, b, c, d), m, n, k)
        except RestrictionError as error:
            return error.findings[0].message, error.findings[0].fix
        raise AssertionError("the device and the host disagree about a combination")

    def sub_group_size(self) -> Words:
        lanes, present = int(self.record["lanes"]), int(self.record["lanes_present"])
        allowed = self.profile.sub_group_sizes
        if lanes not in allowed:
            return (
                f"the sub-group size is {lanes}, and {self.profile.name} needs "
                f"{' or '.join(map(str, allowed))}.",
                f"Give the kernel the sub-group size {self.profile.sub_group_size}.",
            )
        if present != lanes:
            return (
                f"the sub-group has only {present} of its {lanes} work-items.",
                f"Make the last dimension of the local range a multiple of {lanes}.",
            )
        return (
            f"the sub-group size is {lanes}, which is not the build's PYJM_SUB_GROUP_SIZE.",
            f"Define it as {lanes}, or leave it out.",
        )

    def divergence(self) -> Words:
        lanes, calling = int(self.record["lanes"]), int(self.record["lanes_calling"])
        if calling != lanes:
            return (
                f"only {calling} of the sub-group's {lanes} work-items reach this call.",
                "Move it out of any branch or loop that depends on the lane.",
            )
        name, own = layout.ARGUMENTS[self.record["differing"]], int(self.record["own_value"])
        difference = (
            f"the pointer is {own - self.first[name]} bytes from lane 0's"
            if name == "address"
            else f"{name} is {own}, where lane 0 has {self.first[name]}"
        )
        return (
            f"in lane {self.record['lane']}, {difference}.",
            "Every lane must pass the same arguments: derive them from the sub-group's ID, not "
            "from the work-item's.",
        )
