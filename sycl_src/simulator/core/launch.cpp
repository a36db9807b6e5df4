// Work-groups are shared out among the host's cores. The threads of one group take turns.
#include "launch.hpp"

#include "payload.hpp"
#include "thread.hpp"

#include <atomic>
#include <cfenv>
#include <mutex>
#include <sched.h>
#include <thread>

namespace pyjm::simulator {
namespace {

// A thread that spins on another's flag must let that one run.
constexpr std::uint64_t instructions_per_turn = 20'000;
// Starting a host thread costs about as much as this many.
constexpr std::uint64_t instructions_before_helpers = 5'000;
constexpr std::size_t hardware_threads = 4096;

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// sr0 gives a thread's place on the chip. The compiler drops bits 3, 6 and 7 to number the threads.
std::uint32_t state_register_of(std::uint32_t number) {
  return (number & 7) | (number >> 3 & 3) << 4 | number >> 5 << 8;
}

struct shared_state {
  const launch_request &request;
  const payload &arguments;
  const std::shared_ptr<const allocations> memory = live_allocations();
  std::atomic<std::uint64_t> next_group{0};
  std::atomic<bool> has_stopped{false};
  std::mutex result_mutex{};
  launch_result result{};
};

// One host thread's part of a launch.
class worker {
public:
  worker(shared_state &shared, std::size_t number)
      : shared_(shared), request_(shared.request), memory_(*shared.memory),
        threads_(threads_per_group(request_)), first_hardware_thread_(number * threads_.size()) {}

  // `after_turn` lets the first worker start the others.
  void run_groups(const std::function<void(std::uint64_t instructions)> &after_turn) {
    std::fenv_t callers;
    std::fegetenv(&callers);
    std::fesetenv(FE_DFL_ENV); // a program built by icpx flushes denormals
    std::string cause;
    try {
      const std::uint64_t groups = work_items_in(request_.group_count);
      for (std::uint64_t group = 0;
           !shared_.has_stopped && (group = shared_.next_group++) < groups;)
        run_group(group, after_turn);
    } catch (const std::exception &error) {
      shared_.has_stopped = true;
      cause = error.what() + place();
    }
    std::fesetenv(&callers);
    const std::lock_guard lock(shared_.result_mutex);
    shared_.result.counts.add(counts_);
    if (shared_.result.fault.empty()) shared_.result.fault = cause;
  }

private:
  void run_group(std::uint64_t number, const std::function<void(std::uint64_t)> &after_turn) {
    const extents &count = request_.group_count;
    group_id_ = {static_cast<std::uint32_t>(number % count[0]),
                 static_cast<std::uint32_t>(number / count[0] % count[1]),
                 static_cast<std::uint32_t>(number / count[0] / count[1])};
    group_.local_memory.assign_noise(shared_.arguments.local_bytes, number);
    group_.arrivals = 0;
    for (std::size_t index = 0; index < threads_.size(); ++index) start(index, number + index);

    for (bool has_run = true; has_run && !shared_.has_stopped;) {
      has_run = false;
      for (thread &each : threads_) {
        if (each.state == thread::status::at_barrier &&
            each.barrier_awaited <= group_.barriers_completed)
          each.state = thread::status::running;
        if (each.state != thread::status::running) continue;
        current_ = &each;
        instructions_ += run(each, instructions_per_turn);
        if (request_.is_interrupted()) throw fault("it was interrupted");
        after_turn(instructions_);
        has_run = true;
      }
    }
    if (!shared_.has_stopped) require_all_ended();
  }

  void start(std::size_t index, std::size_t seed) {
    const kernel_code &kernel = request_.kernel;
    thread &it = threads_[index];
    std::uint8_t *registers = it.registers.data();
    fill_with_noise(registers, kernel.registers * register_bytes, seed);
    fill_with_noise(registers + register_file::accumulators,
                    register_file::control - register_file::accumulators, seed);
    // The compiler reads the last three words of a private array with a load of four.
    constexpr std::size_t unused_word = 4;
    for (std::size_t slot = 0; slot < it.scratch.size(); ++slot)
      it.scratch[slot].assign_noise(kernel.scratch_bytes[slot], seed, unused_word);

    const std::size_t items_left = work_items_in(request_.group_size) - index * kernel.simd_size;
    it.active = first_lanes(std::min<std::size_t>(items_left, kernel.simd_size));
    if (kernel.simd_size == 1) it.active = first_lanes(most_lanes); // ESIMD: all serve one item
    // r0 has the payload's and the scratch surface's offsets, both 0, and the thread's identity.
    const auto identity = static_cast<std::uint32_t>(index | threads_.size() << 24);
    store(registers, std::array<std::uint32_t, 16>{0, group_id_[0], identity, 0, 0, 0, group_id_[1],
                                                   group_id_[2]});
    store<std::uint32_t>(registers + register_file::control, 0);
    store(registers + register_file::state,
          std::array<std::uint32_t, 4>{state_register_of(first_hardware_thread_ + index), 0,
                                       it.active, it.active});
    it.state = thread::status::running;
    it.next = kernel.entry;
    it.waiting.clear();
    it.waiting_in_callers.clear();
    it.module = &request_.module;
    it.kernel = &kernel;
    it.payload = &shared_.arguments.bytes;
    it.group = &group_;
    it.memory = &memory_;
    it.counts = &counts_;
  }

  void require_all_ended() {
    for (const thread &each : threads_) {
      if (each.state == thread::status::ended) continue;
      current_ = &each;
      throw fault("a barrier cannot complete: " + std::to_string(group_.arrivals) + " of " +
                  std::to_string(threads_.size()) + " sub-groups have reached it, and the others " +
                  "have ended");
    }
  }

  std::string place() const {
    if (current_ == nullptr || current_->last == nullptr) return {};
    return "\n  at " + describe(*current_->last) + "\n  in sub-group " +
           std::to_string(current_ - threads_.data()) + " of the work-group at x " +
           std::to_string(group_id_[0]) + ", y " + std::to_string(group_id_[1]) + ", z " +
           std::to_string(group_id_[2]);
  }

  shared_state &shared_;
  const launch_request &request_;
  global_memory memory_;
  std::vector<thread> threads_;
  std::size_t first_hardware_thread_;
  work_group group_;
  extents group_id_{};
  const thread *current_ = nullptr;
  tally counts_;
  std::uint64_t instructions_ = 0;
};

launch_result run_on_all_cores(const launch_request &request) {
  const std::size_t workers = std::min({usable_cores(), work_items_in(request.group_count),
                                        hardware_threads / threads_per_group(request)});
  const payload arguments(request, workers * threads_per_group(request));
  shared_state shared{request, arguments};
  std::vector<std::thread> helpers;
  worker(shared, 0).run_groups([&](std::uint64_t instructions) {
    while (instructions > instructions_before_helpers && helpers.size() + 1 < workers)
      helpers.emplace_back([helper = worker(shared, helpers.size() + 1)]() mutable {
        helper.run_groups([](std::uint64_t) {});
      });
  });
  for (std::thread &helper : helpers) helper.join();
  try {
    arguments.collect_output(shared.result);
  } catch (const fault &error) {
    if (shared.result.fault.empty()) shared.result.fault = error.what();
  }
  return shared.result;
}

} // namespace

launch_result launch(const launch_request &request) {
  try {
    return run_on_all_cores(request);
  } catch (const std::exception &error) {
    return {{}, {}, error.what()};
  }
}

std::string describe(const instruction &it) {
  return "offset " + std::to_string(it.address % section_spacing) + ": " + it.text;
}

} // namespace pyjm::simulator
