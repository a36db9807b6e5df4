"""The faults of tools/simulator_mutation.py still fit the simulator, and the tool sees a catch."""

import pytest
from mutation import mutated_text
from simulator_mutation import run
from simulator_mutation_faults import FAULTS
from tools_needed import require_compiler


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_each_fault_has_one_place_in_the_simulator(fault):
    assert fault.new in mutated_text(fault)


@pytest.mark.slow
@pytest.mark.device
def test_a_planted_fault_is_caught(capsys):
    require_compiler("pvc")
    assert run([fault for fault in FAULTS if fault.name == "exchange-never-compares"])
    assert "caught 1 of 1" in capsys.readouterr().out
