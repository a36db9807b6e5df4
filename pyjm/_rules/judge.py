"""The verdict of the rules on a load, a store or a mad."""

from pyjm._hardware.profiles import Profile
from pyjm._rules import wording
from pyjm._rules.access import Access
from pyjm._rules.combinations import MadTypes
from pyjm._rules.gaps import gap_of
from pyjm._rules.verdict import RestrictionError, Verdict, verdict_of
from pyjm._rules.wording import Rule


def judge(access: Access) -> Verdict:
    """The conditions are in sycl_src/include/pyjm/rules/access.hpp: see `judge_stride` there."""
    result = access.evaluate()
    findings = [wording.explain(rule, access) for rule in result.broken]
    lanes = access.sub_group_size
    if lanes is not None and lanes not in access.profile.sub_group_sizes:
        findings.append(wording.wrong_sub_group_size(access.profile, lanes, lanes))
    elif Rule.COMBINATION not in result.broken and (gap := gap_of(access)):
        findings.append(wording.compiler_gap(gap, access.profile))
    return verdict_of(findings, result.unchecked)


def require_mad(profile: Profile, types: MadTypes, m: int, n: int, k: int) -> None:
    rows = profile.combinations_of(types)
    if not any(m in row.m.sizes and n in row.n.sizes and k in row.k.sizes for row in rows):
        raise RestrictionError([wording.missing_mad(profile, types, m, n, k)])


def require_rule(rule: Rule, access: Access) -> None:
    """Raises if the access breaks this rule. It is quick, since it words no other finding."""
    if rule in access.evaluate().broken:
        raise RestrictionError([wording.explain(rule, access)])
