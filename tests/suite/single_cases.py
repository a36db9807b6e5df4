"""Running one case of the suite in this process, with a chance to interfere."""

from functools import cache

from pyjm._devices.loading import load_kernel
from pyjm.conformance.plugin import catalogue
from pyjm.conformance.plugin.builds import source_of
from pyjm.conformance.plugin.receipts import launch_with_receipt
from pyjm.testing import Device

suite = cache(catalogue.suite)


@cache
def cases_by_id(level):
    return {case.id: case for case in suite("pvc", level).cases}


def device_for(case, target, shared_build=(), change_arguments=lambda arguments: arguments):
    def launch(kernel, global_range, local_range, arguments):
        source = source_of(shared_build if kernel in shared_build else [kernel], "pvc", "portable")
        built = load_kernel(source, kernel.name, target.queue)
        arguments = change_arguments(arguments)
        launch_with_receipt(built, target.queue, global_range, local_range, arguments)

    return Device(case, target, 0, launch)


def run_case(case_id, target, level="quick", **how):
    device = device_for(cases_by_id(level)[case_id], target, **how)
    suite("pvc", level).test_by_case_id[case_id].call(device)
