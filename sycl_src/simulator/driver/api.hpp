// What the parts of the stand-in Level Zero driver share.
#pragma once

#pragma GCC visibility push(default)
#include <level_zero/ze_api.h>
#pragma GCC visibility pop

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <new>
#include <string>

#define PYJM_EXPORT extern "C" __attribute__((visibility("default")))

namespace pyjm::driver {

constexpr ze_result_t success = ZE_RESULT_SUCCESS;
constexpr std::uint32_t most_work_items = 1024; // in a group
constexpr std::uint64_t memory_bytes = 16ULL << 30;

ze_device_handle_t the_device();

// A variable that `pyjm simulate` sets.
inline std::string setting(const std::string &name) {
  const char *value = std::getenv(("PYJM_SIMULATOR_" + name).c_str());
  return value == nullptr ? "" : value;
}

// Level Zero's way to return a list, for one that has a single item.
template <typename Count, typename Item, typename Fill>
ze_result_t list_of_one(Count *count, Item *items, Fill fill) {
  if (items != nullptr && *count != 0) fill(*items);
  *count = 1;
  return success;
}

// The structure of that type in a `pNext` chain, if there is one.
template <typename Structure>
Structure *find_extension(const void *next, ze_structure_type_t type) {
  const auto *link = static_cast<const ze_base_desc_t *>(next);
  while (link != nullptr && link->stype != type)
    link = static_cast<const ze_base_desc_t *>(link->pNext);
  return reinterpret_cast<Structure *>(const_cast<ze_base_desc_t *>(link));
}

// Zeroes a structure of properties, and keeps its place in the caller's chain.
template <typename Properties> Properties &cleared(Properties &it) {
  constexpr std::size_t head = sizeof(ze_base_properties_t);
  std::memset(reinterpret_cast<char *>(&it) + head, 0, sizeof it - head);
  return it;
}

// No exception may cross into the SYCL runtime.
template <typename Action> ze_result_t guarded(const Action &action) {
  try {
    return action();
  } catch (const std::bad_alloc &) {
    return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "pyjm simulate: %s\n", error.what());
    return ZE_RESULT_ERROR_UNKNOWN;
  }
}

template <typename Object> ze_result_t create(Object **handle) {
  *handle = new (std::nothrow) Object;
  return *handle == nullptr ? ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY : success;
}

template <typename Object> ze_result_t destroy(Object *handle) {
  delete handle;
  return success;
}

} // namespace pyjm::driver
