"""The faults of docs/compiler-faults.md: that they are as described.

The saved listings must show each fault. The installed compiler may have mended any of them.
"""

import re
from pathlib import Path

import fault_reproducers as reproducers
import numpy as np
from fault_reproducers import REPRODUCERS, result_of
from numpy.testing import assert_array_equal
from simulated_faults import ROOT, described_result, on_the_virtual_pvc, pvc

LISTINGS = Path(__file__).parent / "fault_listings"


def assert_shows(fault, actual):
    described = described_result(fault)
    is_noise = np.isnan(described)
    assert_array_equal(actual[~is_noise], described[~is_noise], err_msg=fault)
    if is_noise.any():
        assert (actual != REPRODUCERS[fault].expected)[is_noise].mean() > 0.9, fault


@on_the_virtual_pvc
def test_each_saved_listing_shows_its_fault():
    for fault, reproducer in REPRODUCERS.items():
        actual = result_of(fault, reproducers.from_listing(fault, pvc(), LISTINGS), pvc())
        assert not np.array_equal(actual, reproducer.expected), fault
        assert_shows(fault, actual)


@on_the_virtual_pvc
def test_each_reproducer_is_right_or_wrong_as_described():
    for fault, reproducer in REPRODUCERS.items():
        actual = result_of(fault, reproducers.built(fault, pvc()), pvc())
        if not np.array_equal(actual, reproducer.expected):
            assert_shows(fault, actual)


def test_the_manual_quotes_the_saved_listings():
    page = (ROOT / "docs/compiler-faults.md").read_text()
    for fault in REPRODUCERS:
        section = page.partition(f"\n## {fault}\n")[2].partition("\n## ")[0]
        listing = (LISTINGS / f"{reproducers.kernel_name(fault)}.asm").read_text()
        (quoted,) = re.findall(r"```text\n(.*?)\n```", section, re.DOTALL)
        for line in quoted.splitlines():
            assert " ".join(line.partition("//")[0].split()) in listing, (fault, line)
