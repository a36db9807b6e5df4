// Releasing the GIL in a thread that may outlive the interpreter, as a daemon thread can.
#pragma once

#include <Python.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cxxabi.h>
#include <thread>
#include <unistd.h>

namespace pyjm::bindings {

class without_gil {
public:
  without_gil() {
    ++calls_in_progress_;
    state_ = PyEval_SaveThread();
  }
  ~without_gil() {
    --calls_in_progress_;
    try {
      PyEval_RestoreThread(state_);
    } catch (const abi::__forced_unwind &) {
      // Python is exiting, and ends this thread by unwinding it. That would abort the process in a
      // destructor, so the thread sleeps instead, as Python 3.14 makes it do.
      for (;;) pause();
    }
  }
  without_gil(const without_gil &) = delete;
  without_gil &operator=(const without_gil &) = delete;

  // The runtime must not be torn down under a kernel or a build that is still running.
  static void wait_for_calls_at_exit() {
    pthread_atfork(nullptr, nullptr, [] { calls_in_progress_ = 0; }); // a child has no such threads
    Py_AtExit([] {
      for (long milliseconds = 0; calls_in_progress_ > 0; ++milliseconds) {
        if (milliseconds == 1000) {
          std::signal(SIGINT, SIG_DFL);
          std::fputs("pyjm: waiting for a kernel that a daemon thread started. Press Ctrl-C to end "
                     "the process.\n",
                     stderr);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
    });
  }

private:
  static inline std::atomic<int> calls_in_progress_{0};
  PyThreadState *state_ = nullptr;
};

} // namespace pyjm::bindings
