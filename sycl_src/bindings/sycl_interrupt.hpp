// Ctrl-C during a kernel. SYCL cannot cancel one, and returning early would free memory that it
// still uses. So Python raises KeyboardInterrupt when the kernel ends, and a user who will not wait
// is offered the end of the process.
#pragma once

#include <atomic>
#include <csignal>
#include <ctime>
#include <string_view>
#include <sys/syscall.h>
#include <unistd.h>

namespace pyjm::bindings {

// Holds SIGINT back while it lives. The handler that it displaces is not called directly: that may
// be the CPU driver's, which rearranges every handler when it runs.
class interrupt_watch {
public:
  interrupt_watch() {
    // Python changes handlers only on its main thread, so nothing races with that one.
    thread_local const bool is_main_thread = syscall(SYS_gettid) == getpid();
    if (!is_main_thread || sigaction(SIGINT, nullptr, &previous_) != 0) return;
    if (previous_.sa_handler == SIG_DFL || previous_.sa_handler == SIG_IGN) return;
    start_ = seconds();
    has_warned_ = false;
    struct sigaction ours{};
    ours.sa_flags = SA_RESTART;
    ours.sa_handler = on_interrupt;
    is_installed_ = sigaction(SIGINT, &ours, nullptr) == 0;
  }
  ~interrupt_watch() {
    if (!is_installed_) return;
    sigaction(SIGINT, &previous_, nullptr);
    if (is_pending_.exchange(false)) std::raise(SIGINT);
  }
  interrupt_watch(const interrupt_watch &) = delete;
  interrupt_watch &operator=(const interrupt_watch &) = delete;

private:
  static double seconds() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
  }

  static void on_interrupt(int number) {
    is_pending_ = true;
    if (seconds() - start_ < 1) return; // most kernels end before anybody could read this
    if (has_warned_.exchange(true)) {
      std::signal(number, SIG_DFL);
      std::raise(number);
      return;
    }
    static constexpr std::string_view notice =
        "\npyjm: a running kernel cannot be stopped, so the interrupt waits for it. Press Ctrl-C "
        "again to end the process.\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, notice.data(), notice.size());
  }

  static inline std::atomic<double> start_{0};
  static inline std::atomic<bool> is_pending_{false};
  static inline std::atomic<bool> has_warned_{false};
  struct sigaction previous_{};
  bool is_installed_ = false;
};

} // namespace pyjm::bindings
