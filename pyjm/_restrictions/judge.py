"""The verdict of the C++ rules on an access."""

from pyjm._restrictions.access import Access
from pyjm._restrictions.explain import explain
from pyjm._restrictions.verdict import Verdict, verdict_of


def judge(access: Access) -> Verdict:
    broken, unchecked, line_offset = access.evaluate()
    return verdict_of((explain(rule, access, line_offset) for rule in broken), unchecked)
