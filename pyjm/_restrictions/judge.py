"""The verdict of the C++ rules on an access."""

from pyjm import _rules
from pyjm._restrictions.access import Access
from pyjm._restrictions.explain import explain
from pyjm._restrictions.verdict import Verdict, verdict_of


def judge(access: Access) -> Verdict:
    broken, unchecked, line_offset = _rules.evaluate(
        access.profile.name,
        access.element.name,
        access.stride,
        access.address,
        access.layout,
        access.checked,
        access.use,
        access.shape,
        access.row_index,
        access.col_index,
        access.height,
        access.width,
        access.capacity,
    )
    return verdict_of((explain(rule, access, line_offset) for rule in broken), unchecked)
