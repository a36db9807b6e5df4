"""The documents that the tests cite, and the two names that some rules have."""

ONEAPI = "sycl_ext_oneapi_matrix"
INTEL = "sycl_ext_intel_matrix"
RESTRICTIONS = f"{ONEAPI}, restrictions per architecture"
GROUP_ALGORITHMS = "SYCL 2020, group algorithms"

# A rule has one name in pyjm's findings and in the suite's reports, except for these. Both of their
# names are released.
NAMES_IN_REPORTS = {
    "row-alignment": "row-index",
    "column-alignment": "column-index",
    "single-row-alignment": "single-row",
    "combination": "combinations",
}


def name_in_reports(rule: str) -> str:
    """Takes either name of a rule."""
    return NAMES_IN_REPORTS.get(rule, rule)
