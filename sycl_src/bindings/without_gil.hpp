// Releasing the GIL in a thread that may outlive the interpreter, as a daemon thread can.
#pragma once

#include <Python.h>

#include <atomic>
#include <chrono>
#include <csignal>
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
      while (calls_in_progress_ > 0) {
        std::signal(SIGINT, SIG_DFL); // a kernel may never end
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
    });
  }

private:
  static inline std::atomic<int> calls_in_progress_{0};
  PyThreadState *state_ = nullptr;
};

} // namespace pyjm::bindings
