"""Kernels that make one of several mistakes, or its correct twin, as their first argument says."""

import re
import warnings
from dataclasses import dataclass

import pyjm

PRELUDE = """using namespace pyjm;
using sycl::sub_group;
namespace syclex = sycl::ext::oneapi::experimental;
using sums = joint_matrix<sub_group, float, use::accumulator, 8, 16>;
using scratch = fallback_scratch<float, 8, 16, layout::row_major>;
constexpr auto by_rows = layout::row_major;
template <typename T> auto generic(T *pointer) {
  using namespace sycl::access;
  return sycl::multi_ptr<T, address_space::generic_space, decorated::no>(pointer);
}
"""


@dataclass(frozen=True)
class Found:
    severity: str
    rule: str
    place: str  # the comment that ends the call's line
    text: str


class Scenarios:
    """`if (what == NAME)` in `body` picks a scenario, and `// PLACE` names a line."""

    def __init__(self, parameters, body, properties="PYJM_KERNEL(1)"):
        self.names = list(dict.fromkeys(re.findall(r"what == (\w+)", body)))
        self.source = (
            f"{PRELUDE}enum scenario {{ {', '.join(self.names)} }};\n"
            f"{properties} k(scenario what, {parameters}) {{\n"
            f"  const sub_group group = kernels::this_sub_group();{body}}}"
        )
        self.kernel = pyjm.Kernel(self.source, "k")

    def line_of(self, place):
        lines = self.source.splitlines()
        (number,) = (n for n, line in enumerate(lines, 1) if line.endswith(f"// {place}"))
        return number

    def run(self, target, what, *arguments, ranges=(16, 16), ignore=()):
        """The errors, or else the warnings."""
        kernel = pyjm.Kernel(self.source, "k", ignore=ignore) if ignore else self.kernel
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                kernel(*ranges, self.names.index(what), *arguments, target=target)
            except pyjm.RestrictionError as error:
                return [self._found("error", line) for line in str(error).splitlines()]
        return [self._found("warning", str(each.message)) for each in caught]

    def _found(self, severity, text):
        rule, line = re.match(r"\[([a-z-]+)\] <k>:(\d+): joint_matrix_", text).groups()
        place = self.source.splitlines()[int(line) - 1].partition("// ")[2]
        return Found(severity, rule, place, text)


def assert_one(findings, severity, rule, place, *words):
    assert [(f.severity, f.rule, f.place) for f in findings] == [(severity, rule, place)], findings
    assert not [each for each in words if each not in findings[0].text], findings[0].text
