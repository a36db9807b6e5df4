"""An excuse covers only the failure that it describes, and none covers a kernel that never ran."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from toy_cases import MockKernel, doubtful_mismatch, known_fault, mismatch, use_kernel

from pyjm._errors import CompileError, DeviceError
from pyjm._hardware.operation import MadOperation, TileOperation
from pyjm.conformance.plugin import builds, execute
from pyjm.conformance.plugin.plan import Settings
from pyjm.conformance.plugin.workspace import Failure, Workspace
from pyjm.conformance.reports.expectations import Expectation, Expectations
from pyjm.testing import Case, KernelSource

NATIVE = Settings("pvc", "native", "quick")
NO_GAP = TileOperation("store", "fp32", "accumulator", 8, 16, form="checked")
GAP = replace(NO_GAP, layout="col_major")
GAP_SAYS = "error: Matrix checked store is not supported for ColumnMajor layout."
SILENT_GAP = MadOperation(("bf16", "bf16", "fp32", "fp32"), (16, 16, 16), sub_group_size=32)
IDLE_KERNEL = SimpleNamespace(launch=lambda *arguments: None)


def case_with(*operations, body=use_kernel, reading=None):
    kernel = KernelSource(
        "k", "int *out", "", sub_group_size=operations[0].sub_group_size, calls=operations
    )
    return Case("a.b", {"body": body}, kernel=kernel, interpretation=reading)


def after_a_launch(body):
    return lambda device: (use_kernel(device), body(device))


def lose_the_device(device):
    raise RuntimeError("UR_RESULT_ERROR_DEVICE_LOST")


@pytest.fixture
def run(target, monkeypatch, tmp_path_factory):
    """Runs a case as if natively. `built` has what building a kernel gives or raises, by name."""

    def run(case, *, source_error=None, **built):
        def translate(source):
            if source_error:
                raise source_error
            return {"k": b"", "empty": b""}

        def load_kernel(source, name, queue, **how):
            if isinstance(result := built.get(name, MockKernel()), Exception):
                raise result
            return result

        monkeypatch.setattr(execute, "Target", lambda *arguments, **keywords: target)
        monkeypatch.setattr(builds, "translate", translate)
        monkeypatch.setattr(execute, "load_kernel", load_kernel)
        workspace = Workspace(tmp_path_factory.mktemp("run"))
        executor = execute.Executor(NATIVE, "cpu", workspace, workspace.files_of("w"))
        executor.begin(case, [case.kernel])
        try:
            case.arguments["body"](executor.device_for(case))
        except Exception as error:
            return executor.finish(error)
        return executor.finish(None)

    return run


def expecting_anything(record):
    return Expectations([Expectation(1, "*")]).apply(record)


def test_a_pass_counts_its_proven_launches(run):
    record = run(case_with(NO_GAP, body=after_a_launch(use_kernel)))
    assert (record.outcome, record.launches) == ("pass", 2)


@pytest.mark.parametrize("body", [lambda device: None, known_fault, doubtful_mismatch])
def test_a_case_that_never_launches_its_kernel_fails_with_no_excuse(run, body):
    record = expecting_anything(run(case_with(SILENT_GAP, body=body, reading="ours")))
    assert (record.outcome, record.stage) == ("fail", "unproven")


def test_another_kernels_launch_is_no_proof_for_the_cases_own(run):
    helper = KernelSource("empty", "", "")
    record = run(case_with(NO_GAP, body=lambda device: device.run(helper)))
    assert (record.outcome, record.stage, record.launches) == ("fail", "unproven", 1)


def test_a_launch_counts_only_if_every_work_item_signed_this_one(run):
    class Tiring(MockKernel):
        """The signatures of its first launch are still in the memory that the second gets."""

        items = iter([16, 15])

        def launch(self, queue, global_range, local_range, arguments):
            super().launch(queue, [next(self.items)], local_range, arguments)

    record = run(case_with(NO_GAP, body=after_a_launch(use_kernel)), k=Tiring())
    assert (record.outcome, record.launches) == ("fail", 1)
    assert "15 of 16 work-items" in record.message


@pytest.mark.parametrize("empty", [IDLE_KERNEL, CompileError("no")])
def test_nothing_excuses_a_device_that_runs_no_kernel(run, empty):
    record = run(case_with(SILENT_GAP, reading="ours"), k=IDLE_KERNEL, empty=empty)
    assert expecting_anything(record).outcome == "fail"


def test_one_emptied_kernel_is_excused_only_by_a_silent_gap_or_an_expectation(run):
    assert run(case_with(SILENT_GAP), k=IDLE_KERNEL).outcome == "xfail"
    record = run(case_with(GAP, reading="ours"), k=IDLE_KERNEL)
    assert (record.outcome, expecting_anything(record).outcome) == ("fail", "xfail")


def test_a_known_gap_is_tried_so_that_a_fix_shows(run):
    refusal = CompileError("the driver did not build k.", GAP_SAYS)
    assert run(case_with(GAP), k=refusal).outcome == "xfail"
    assert run(case_with(GAP)).outcome == "xpass"
    assert run(case_with(NO_GAP), k=refusal).outcome == "fail"


def test_the_gap_that_is_quoted_is_the_one_that_the_compiler_met(run):
    record = run(case_with(SILENT_GAP, GAP), k=CompileError("no.", GAP_SAYS))
    assert record.excuse.reason.startswith("checked store to column-major memory")


@pytest.mark.parametrize("gap", [GAP, SILENT_GAP], ids=["refusal", "silent"])
@pytest.mark.parametrize(
    "fault",
    [
        {"k": CompileError("out of memory")},
        {"k": CompileError("out of memory", "undefined reference to `__builtin_spirv_OpOther'")},
        {"k": DeviceError("out of memory")},
        {"source_error": CompileError("out of memory", GAP_SAYS)},
    ],
)
def test_a_gap_does_not_excuse_another_build_failure(run, gap, fault):
    record = run(case_with(gap), **fault)
    assert (record.outcome, record.excuse) == ("fail", None)
    assert "out of memory" in record.message


@pytest.mark.parametrize(
    ("failure", "outcome"),
    [
        (Failure("crash", "build", "died", GAP_SAYS), "xfail"),
        (Failure("crash", "build", "died"), "crash"),
        (Failure("crash", "source", "died", GAP_SAYS), "crash"),
        (Failure("crash", "run", "died", GAP_SAYS), "crash"),
        (Failure("timeout", "build", "overran", GAP_SAYS), "timeout"),
        (Failure("timeout", "run", "overran"), "timeout"),
    ],
)
def test_a_dead_worker_is_excused_only_if_the_build_said_the_gaps_words(failure, outcome):
    case = case_with(SILENT_GAP, GAP, reading="ours")
    assert execute.record_of(case, "gpu", NATIVE, failure).outcome == outcome


def test_a_gap_excuses_a_wrong_result_only_if_it_is_known_to_give_one(run):
    assert run(case_with(SILENT_GAP, body=after_a_launch(mismatch))).outcome == "xfail"
    assert run(case_with(SILENT_GAP, body=after_a_launch(lose_the_device))).outcome == "fail"
    assert run(case_with(GAP, body=after_a_launch(mismatch))).outcome == "fail"


def test_an_interpretation_excuses_only_the_check_that_rests_on_it(run):
    def outcome(body, **built):
        return run(case_with(NO_GAP, body=after_a_launch(body), reading="ours"), **built).outcome

    assert outcome(doubtful_mismatch) == "xfail"
    assert outcome(mismatch) == "fail"
    assert outcome(lose_the_device) == "fail"
    assert outcome(doubtful_mismatch, k=CompileError("no")) == "fail"
