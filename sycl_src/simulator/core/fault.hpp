// What ends a launch early.
#pragma once

#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>

namespace pyjm::simulator {

// The kernel did something that no GPU would survive.
struct fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The kernel may be right, but the simulator lacks what it needs, and does not guess.
[[noreturn]] inline void not_simulated(const std::string &what) {
  throw fault("the simulator lacks " + what);
}

inline std::string hexadecimal(std::uint64_t value) {
  std::ostringstream text;
  text << "0x" << std::hex << value;
  return text.str();
}

} // namespace pyjm::simulator
