// A call is its format's address, and then for each argument a 32-bit tag and the value.
#include "printf.hpp"

#include "fault.hpp"
#include "types.hpp"

#include <cstdio>

namespace pyjm::simulator {
namespace {

enum tag : std::uint8_t { byte = 1, int16, int32, float32, string, int64, pointer, float64 };

std::string string_at(std::uint64_t address, global_memory &memory) {
  std::string text;
  while (const std::uint8_t character = *memory.at(address++, 1, access::read))
    text += static_cast<char>(character);
  return text;
}

template <typename T> std::string formatted(const std::string &format, T value) {
  const int length = std::max(std::snprintf(nullptr, 0, format.c_str(), value), 0);
  std::string text(length, '\0');
  std::snprintf(text.data(), text.size() + 1, format.c_str(), value);
  return text;
}

class call_reader {
public:
  call_reader(const std::uint8_t *begin, const std::uint8_t *end, global_memory &memory)
      : next_(begin), end_(end), memory_(memory) {}

  bool has_more() const { return next_ + sizeof(std::uint64_t) <= end_; }

  std::string next_call() {
    const std::string format = string_at(take<std::uint64_t>(), memory_);
    std::string text;
    for (std::size_t at = 0; at < format.size(); ++at) {
      if (format[at] != '%') {
        text += format[at];
        continue;
      }
      const std::size_t length = format.find_first_not_of("-+ #.0123456789", at + 1);
      const std::size_t last = format.find_first_not_of("hlzjt", length);
      if (last == std::string::npos) break;
      text += format[last] == '%'
                  ? "%"
                  : next_argument(format.substr(at, length - at),
                                  format.substr(length, last - length), format[last]);
      at = last;
    }
    return text;
  }

private:
  template <typename T> T take() {
    if (next_ + sizeof(T) > end_) throw fault("printf has too few arguments for its format");
    next_ += sizeof(T);
    return load<T>(next_ - sizeof(T));
  }

  // The host's printf gets only conversions that suit the value, whatever the kernel asked for.
  std::string next_argument(const std::string &flags, const std::string &length, char conversion) {
    const auto is_one_of = [&](std::string_view set) { return set.find(conversion) != set.npos; };
    const auto kind = take<std::uint32_t>();
    if (kind < byte || kind > float64) not_simulated("printf of vectors");
    const std::uint64_t bits = kind <= float32 ? take<std::uint32_t>() : take<std::uint64_t>();
    if (is_one_of("aAeEfFgG"))
      return formatted(flags + conversion,
                       real_from_bits(kind == float32 ? type::f : type::df, bits));
    if (conversion == 's') return formatted(flags + 's', string_at(bits, memory_).c_str());
    if (conversion == 'p') return formatted(flags + 'p', reinterpret_cast<void *>(bits));
    if (!is_one_of("cdiouxX")) not_simulated(std::string("printf's %") + conversion);
    if (kind > float32 && conversion != 'c') return formatted(flags + 'l' + conversion, bits);
    const std::string narrowing = length == "h" || length == "hh" ? length : "";
    // A narrow value is not promoted, and the rest of its 32 bits is never written.
    const type stored = kind == byte ? type::b : kind == int16 ? type::w : type::d;
    return formatted(flags + narrowing + conversion, static_cast<int>(truncate_to(stored, bits)));
  }

  const std::uint8_t *next_, *end_;
  global_memory &memory_;
};

} // namespace

std::string format_printf_calls(const std::uint8_t *begin, const std::uint8_t *end,
                                global_memory &memory) {
  std::string text;
  for (call_reader reader(begin, end, memory); reader.has_more();) text += reader.next_call();
  return text;
}

} // namespace pyjm::simulator
