// What ends a launch early.
#pragma once

#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pyjm::simulator {

// The kernel did something that no GPU would survive.
struct fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The kernel may be right, but the simulator lacks what it needs, and does not guess.
[[noreturn, gnu::noinline, gnu::cold]] inline void not_simulated(std::string_view what) {
  throw fault("the simulator lacks " + std::string(what));
}

inline std::string hexadecimal(std::uint64_t value) {
  std::ostringstream text;
  text << "0x" << std::hex << value;
  return text.str();
}

} // namespace pyjm::simulator
