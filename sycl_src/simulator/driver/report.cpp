// The log has a JSON object on each line, which pyjm/_simulator/log.py reads.
#include "report.hpp"

#include "api.hpp"

#include <atomic>
#include <fcntl.h>
#include <mutex>
#include <set>
#include <sstream>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace pyjm::driver {
namespace {

thread_local std::string last_fault;

// Of this process, since pyjm last asked.
struct recent_reports {
  std::mutex mutex;
  std::set<std::string> broken_rules;
};

recent_reports &recent() {
  static auto *const reports = new recent_reports;
  return *reports;
}

std::string json_string(const std::string &text) {
  std::string json = "\"";
  for (const char character : text) {
    if (character == '"' || character == '\\') json += '\\';
    json += character == '\n' ? "\\n" : std::string(1, character);
  }
  return json + '"';
}

// One write, so that the lines of several processes do not mix.
void log(const std::string &line) {
  static const int file =
      open((setting("FOLDER") + "/log").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  [[maybe_unused]] const ssize_t written = write(file, line.data(), line.size());
}

template <typename Names, typename Counts>
void write_counts(std::ostream &line, const char *key, const Names &names, const Counts &counts) {
  line << ", " << json_string(key) << ": {";
  const char *separator = "";
  for (std::size_t i = 0; i < names.size(); ++i)
    if (counts[i] != 0)
      line << std::exchange(separator, ", ") << json_string(names[i]) << ": " << counts[i];
  line << '}';
}

void log_statistics(const std::string &kernel, const simulator::tally &counts) {
  std::ostringstream line;
  line << R"({"event": "launch", "kernel": )" << json_string(kernel);
  write_counts(line, "instructions", simulator::opcode_names, counts.instructions);
  write_counts(line, "messages", simulator::message_names, counts.messages);
  line << R"(, "bytes": {"read": )" << counts.global_bytes_read << R"(, "written": )"
       << counts.global_bytes_written << R"(, "local": )" << counts.local_bytes << "}}\n";
  log(line.str());
}

} // namespace

void report_fault(const std::string &subject, const std::string &cause) {
  const std::string text = "fault in " + subject + ": " + cause;
  std::fprintf(stderr, "pyjm simulate: %s\n", text.c_str());
  log(R"({"event": "fault", "text": )" + json_string(text) + "}\n");
  last_fault = "simulated " + text;
}

void report_launch(const std::string &kernel, const simulator::launch_result &result) {
  if (!result.printed.empty()) {
    std::fwrite(result.printed.data(), 1, result.printed.size(), stdout);
    std::fflush(stdout);
  }
  static const bool wants_statistics = !setting("STATS").empty();
  static std::atomic<bool> has_launched{false}; // the first shows that the GPU was used at all
  if (!has_launched.exchange(true) || wants_statistics) log_statistics(kernel, result.counts);
  for (const auto &[rule, message] : result.counts.forbidden) {
    const std::string example = message.example + ", at " + describe(*message.first_sender);
    log(R"({"event": "forbidden", "kernel": )" + json_string(kernel) + R"(, "rule": )" +
        json_string(rule) + R"(, "example": )" + json_string(example) + "}\n");
    const std::lock_guard lock(recent().mutex);
    recent().broken_rules.insert(rule);
  }
  if (!result.fault.empty()) report_fault("kernel " + kernel, result.fault);
}

std::uint64_t interrupts_so_far() {
  static const void *const counter = [] {
    const int file = open((setting("FOLDER") + "/interrupts").c_str(), O_RDONLY | O_CLOEXEC);
    const void *place = mmap(nullptr, sizeof(std::uint64_t), PROT_READ, MAP_SHARED, file, 0);
    close(file);
    return place;
  }();
  if (counter == MAP_FAILED) return 0; // the process has outlived `pyjm simulate`
  return __atomic_load_n(static_cast<const std::uint64_t *>(counter), __ATOMIC_RELAXED);
}

} // namespace pyjm::driver

ze_result_t zeDriverGetLastErrorDescription(ze_driver_handle_t, const char **text) {
  *text = pyjm::driver::last_fault.c_str();
  return pyjm::driver::success;
}

// Level Zero has no place for this, so pyjm asks for it by name. It gives a line for each rule.
PYJM_EXPORT const char *pyjm_take_broken_rules() {
  thread_local std::string text;
  text.clear();
  const std::lock_guard lock(pyjm::driver::recent().mutex);
  for (const std::string &rule : std::exchange(pyjm::driver::recent().broken_rules, {}))
    text += rule + '\n';
  return text.c_str();
}
