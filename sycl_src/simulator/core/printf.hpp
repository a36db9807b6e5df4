// A kernel's printf leaves its format and arguments in a buffer, for the driver to print.
#pragma once

#include "memory.hpp"

namespace pyjm::simulator {

// The text of the calls that lie in `buffer` from `begin` to `end`.
std::string format_printf_calls(const std::uint8_t *begin, const std::uint8_t *end,
                                global_memory &memory);

} // namespace pyjm::simulator
