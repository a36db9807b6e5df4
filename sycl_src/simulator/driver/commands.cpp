// Command lists and queues. A command runs on the thread that submits it, before that call returns.
#include "events.hpp"
#include "modules.hpp"
#include "report.hpp"

#include "../core/fault.hpp"

using namespace pyjm::driver;
namespace simulator = pyjm::simulator;

// NOLINTBEGIN(bugprone-reserved-identifier): Level Zero's names
struct _ze_command_queue_handle_t {};

struct _ze_command_list_handle_t {
  bool is_immediate = false;
  std::vector<std::function<ze_result_t()>> recorded;
};
// NOLINTEND(bugprone-reserved-identifier)

namespace {

// `action` is called with no arguments, and returns false after a fault.
template <typename Action>
ze_result_t append(ze_command_list_handle_t list, ze_event_handle_t done, uint32_t wait_count,
                   ze_event_handle_t *waits, Action action) {
  return guarded([&] {
    const auto command = [=, waits = std::vector(waits, waits + wait_count)] {
      for (ze_event_handle_t event : waits) event->wait(UINT64_MAX);
      const std::uint64_t start = nanoseconds_now();
      const bool has_worked = action();
      if (done != nullptr) {
        done->times = {start, nanoseconds_now()};
        done->is_set = true;
      }
      return has_worked ? success : ZE_RESULT_ERROR_UNKNOWN;
    };
    if (list->is_immediate) return command();
    list->recorded.emplace_back(command);
    return success;
  });
}

bool nothing() {
  return true;
}

// A copy may use any of the host's memory, but one that starts in an allocation must stay in it.
bool fits(const void *start, std::size_t bytes) {
  const auto block = simulator::allocation_at(start);
  const auto address = reinterpret_cast<std::uintptr_t>(start);
  if (!block || bytes <= block->end() - address) return true;
  report_fault("a copy", std::to_string(bytes) + " bytes at " + simulator::hexadecimal(address) +
                             " run past the end of an allocation that has " +
                             std::to_string(block->size));
  return false;
}

bool copy(void *to, const void *from, std::size_t bytes) {
  if (!fits(to, bytes) || !fits(from, bytes)) return false;
  std::memmove(to, from, bytes);
  return true;
}

bool launch(const _ze_kernel_handle_t &kernel, const ze_group_count_t &groups) {
  const std::uint64_t interrupts = interrupts_so_far();
  const simulator::extents count{groups.groupCountX, groups.groupCountY, groups.groupCountZ};
  const simulator::launch_result result =
      simulator::launch({*kernel.module, *kernel.code, kernel.arguments, kernel.group_size, count,
                         kernel.global_offset, [&] { return interrupts_so_far() != interrupts; }});
  report_launch(kernel.code->name, result);
  return result.fault.empty();
}

} // namespace

ze_result_t zeCommandQueueCreate(ze_context_handle_t, ze_device_handle_t,
                                 const ze_command_queue_desc_t *,
                                 ze_command_queue_handle_t *queue) {
  return create(queue);
}

ze_result_t zeCommandQueueDestroy(ze_command_queue_handle_t queue) {
  return destroy(queue);
}

// NOLINTBEGIN(misc-const-correctness): Level Zero fixes the signature
ze_result_t zeCommandQueueExecuteCommandLists(ze_command_queue_handle_t, uint32_t count,
                                              ze_command_list_handle_t *lists,
                                              ze_fence_handle_t fence) {
  ze_result_t status = success;
  for (uint32_t i = 0; i < count; ++i)
    for (const auto &command : lists[i]->recorded) // all of them, so that every event gets set
      if (const ze_result_t result = guarded(command); result != success) status = result;
  if (fence != nullptr) fence->is_set = true;
  return status;
}
// NOLINTEND(misc-const-correctness)

ze_result_t zeCommandQueueSynchronize(ze_command_queue_handle_t, uint64_t) {
  return success;
}

ze_result_t zeCommandListCreate(ze_context_handle_t, ze_device_handle_t,
                                const ze_command_list_desc_t *, ze_command_list_handle_t *list) {
  return create(list);
}

ze_result_t zeCommandListCreateImmediate(ze_context_handle_t, ze_device_handle_t,
                                         const ze_command_queue_desc_t *,
                                         ze_command_list_handle_t *list) {
  const ze_result_t status = create(list);
  if (status == success) (*list)->is_immediate = true;
  return status;
}

ze_result_t zeCommandListDestroy(ze_command_list_handle_t list) {
  return destroy(list);
}

ze_result_t zeCommandListClose(ze_command_list_handle_t) {
  return success;
}

ze_result_t zeCommandListReset(ze_command_list_handle_t list) {
  list->recorded.clear();
  return success;
}

ze_result_t zeCommandListHostSynchronize(ze_command_list_handle_t, uint64_t) {
  return success;
}

ze_result_t zeCommandListAppendBarrier(ze_command_list_handle_t list, ze_event_handle_t done,
                                       uint32_t wait_count, ze_event_handle_t *waits) {
  return append(list, done, wait_count, waits, nothing);
}

ze_result_t zeCommandListAppendWaitOnEvents(ze_command_list_handle_t list, uint32_t wait_count,
                                            ze_event_handle_t *waits) {
  return append(list, nullptr, wait_count, waits, nothing);
}

ze_result_t zeCommandListAppendSignalEvent(ze_command_list_handle_t list, ze_event_handle_t done) {
  return append(list, done, 0, nullptr, nothing);
}

ze_result_t zeCommandListAppendEventReset(ze_command_list_handle_t list, ze_event_handle_t event) {
  return append(list, nullptr, 0, nullptr, [=] { return zeEventHostReset(event) == success; });
}

ze_result_t zeCommandListAppendMemoryPrefetch(ze_command_list_handle_t, const void *, size_t) {
  return success;
}

ze_result_t zeCommandListAppendMemAdvise(ze_command_list_handle_t, ze_device_handle_t, const void *,
                                         size_t, ze_memory_advice_t) {
  return success;
}

ze_result_t zeCommandListAppendMemoryCopy(ze_command_list_handle_t list, void *to, const void *from,
                                          size_t bytes, ze_event_handle_t done, uint32_t wait_count,
                                          ze_event_handle_t *waits) {
  return append(list, done, wait_count, waits, [=] { return copy(to, from, bytes); });
}

ze_result_t zeCommandListAppendMemoryCopyRegion(
    ze_command_list_handle_t list, void *to, const ze_copy_region_t *to_region, uint32_t to_pitch,
    uint32_t to_slice_pitch, const void *from, const ze_copy_region_t *from_region,
    uint32_t from_pitch, uint32_t from_slice_pitch, ze_event_handle_t done, uint32_t wait_count,
    ze_event_handle_t *waits) {
  return append(list, done, wait_count, waits, [=, there = *to_region, here = *from_region] {
    for (std::size_t z = 0; z < std::max(here.depth, 1U); ++z)
      for (std::size_t y = 0; y < here.height; ++y) {
        const auto offset = [&](const ze_copy_region_t &region, uint32_t pitch,
                                uint32_t slice_pitch) {
          return region.originX + (region.originY + y) * pitch + (region.originZ + z) * slice_pitch;
        };
        if (!copy(static_cast<char *>(to) + offset(there, to_pitch, to_slice_pitch),
                  static_cast<const char *>(from) + offset(here, from_pitch, from_slice_pitch),
                  here.width))
          return false;
      }
    return true;
  });
}

ze_result_t zeCommandListAppendMemoryFill(ze_command_list_handle_t list, void *to,
                                          const void *pattern, size_t pattern_bytes, size_t bytes,
                                          ze_event_handle_t done, uint32_t wait_count,
                                          ze_event_handle_t *waits) {
  const std::string value(static_cast<const char *>(pattern), pattern_bytes);
  return append(list, done, wait_count, waits, [=] {
    if (!fits(to, bytes)) return false;
    for (std::size_t at = 0; at < bytes; at += value.size())
      value.copy(static_cast<char *>(to) + at, bytes - at);
    return true;
  });
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t list,
                                            ze_kernel_handle_t kernel,
                                            const ze_group_count_t *groups, ze_event_handle_t done,
                                            uint32_t wait_count, ze_event_handle_t *waits) {
  return append(list, done, wait_count, waits,
                [as_it_is_now = *kernel, count = *groups] { return launch(as_it_is_now, count); });
}

// The runtime's v2 adapter launches in this way.
#if ZE_API_VERSION_CURRENT_M >= ZE_MAKE_VERSION(1, 14)
// NOLINTBEGIN(misc-const-correctness): Level Zero fixes the signature
ze_result_t zeCommandListAppendLaunchKernelWithArguments(
    ze_command_list_handle_t list, ze_kernel_handle_t kernel, const ze_group_count_t groups,
    const ze_group_size_t size, void **values, const void *, ze_event_handle_t done,
    uint32_t wait_count, ze_event_handle_t *waits) {
  const ze_result_t status =
      zeKernelSetGroupSize(kernel, size.groupSizeX, size.groupSizeY, size.groupSizeZ);
  if (status != success) return status;
  // The values come with no sizes, so each is taken as far as the kernel reads it.
  for (simulator::kernel_argument &argument : kernel->arguments) argument = {};
  for (const simulator::payload_field &field : kernel->code->payload) {
    const std::size_t index = field.argument, end = field.source_offset + field.size;
    if (field.kind == "local_pointer")
      zeKernelSetArgumentValue(kernel, index, simulator::load<std::size_t>(values[index]), nullptr);
    else if (field.kind.rfind("arg_by", 0) == 0 && end > kernel->arguments[index].size)
      zeKernelSetArgumentValue(kernel, index, end, values[index]);
  }
  return zeCommandListAppendLaunchKernel(list, kernel, &groups, done, wait_count, waits);
}
// NOLINTEND(misc-const-correctness)
#endif
