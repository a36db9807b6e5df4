"""The verdict of the C++ rules on an access."""

from pyjm._rules.access import Access
from pyjm._rules.verdict import Verdict, verdict_of
from pyjm._rules.wording import explain


def judge(access: Access) -> Verdict:
    broken, unchecked, line_offset = access.evaluate()
    return verdict_of((explain(rule, access, line_offset) for rule in broken), unchecked)
