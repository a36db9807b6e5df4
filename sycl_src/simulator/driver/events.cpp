#include "events.hpp"

#include <chrono>
#include <thread>

using namespace pyjm::driver;

struct _ze_event_pool_handle_t {}; // NOLINT(bugprone-reserved-identifier): Level Zero's name

std::uint64_t pyjm::driver::nanoseconds_now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Commands run as they are submitted, so only an event that another thread sets is ever waited for.
ze_result_t flag::wait(std::uint64_t nanoseconds) const {
  for (const std::uint64_t start = nanoseconds_now(); !is_set;) {
    if (nanoseconds_now() - start >= nanoseconds) return ZE_RESULT_NOT_READY;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return success;
}

ze_result_t zeEventPoolCreate(ze_context_handle_t, const ze_event_pool_desc_t *, uint32_t,
                              ze_device_handle_t *, ze_event_pool_handle_t *pool) {
  return create(pool);
}

ze_result_t zeEventPoolDestroy(ze_event_pool_handle_t pool) {
  return destroy(pool);
}

ze_result_t zeEventCreate(ze_event_pool_handle_t, const ze_event_desc_t *,
                          ze_event_handle_t *event) {
  return create(event);
}

ze_result_t zeEventDestroy(ze_event_handle_t event) {
  return destroy(event);
}

ze_result_t zeEventHostSignal(ze_event_handle_t event) {
  event->is_set = true;
  return success;
}

ze_result_t zeEventHostReset(ze_event_handle_t event) {
  event->is_set = false;
  return success;
}

ze_result_t zeEventHostSynchronize(ze_event_handle_t event, uint64_t timeout) {
  return event->wait(timeout);
}

ze_result_t zeEventQueryStatus(ze_event_handle_t event) {
  return event->wait(0);
}

ze_result_t zeEventQueryKernelTimestamp(ze_event_handle_t event,
                                        ze_kernel_timestamp_result_t *result) {
  *result = {event->times, event->times};
  return event->wait(0);
}

ze_result_t zeFenceCreate(ze_command_queue_handle_t, const ze_fence_desc_t *,
                          ze_fence_handle_t *fence) {
  return create(fence);
}

ze_result_t zeFenceDestroy(ze_fence_handle_t fence) {
  return destroy(fence);
}

ze_result_t zeFenceReset(ze_fence_handle_t fence) {
  fence->is_set = false;
  return success;
}

ze_result_t zeFenceHostSynchronize(ze_fence_handle_t fence, uint64_t timeout) {
  return fence->wait(timeout);
}

ze_result_t zeFenceQueryStatus(ze_fence_handle_t fence) {
  return fence->wait(0);
}
