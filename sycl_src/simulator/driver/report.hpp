// The driver's link to `pyjm simulate`, through two files in a folder that it names.
#pragma once

#include "../core/launch.hpp"

namespace pyjm::driver {

// Prints the kernel's output and its fault, and logs what the summary needs.
void report_launch(const std::string &kernel, const simulator::launch_result &);
void report_fault(const std::string &subject, const std::string &cause);

// It grows with each Ctrl-C.
std::uint64_t interrupts_so_far();

} // namespace pyjm::driver
