// Builds are made by a Python process, pyjm/_simulator/build_server.py, which caches them.
#pragma once

#include <string>
#include <vector>

namespace pyjm::driver {

// Sends a request of some fields, and waits for the fields of its reply.
std::vector<std::string> ask_build_server(const std::vector<std::string> &request);

} // namespace pyjm::driver
