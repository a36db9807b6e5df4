// What the other files in this folder need of local_memory.cpp.
#pragma once

#include <CL/cl.h>

#include <cstdint>
#include <vector>

namespace pyjm::run {

void instrument_local_memory(std::vector<std::uint32_t> &module);

// The local memory that the checks add to a kernel whose arguments this thread has just set.
std::size_t local_bytes_of_checks(cl_kernel kernel);

} // namespace pyjm::run
