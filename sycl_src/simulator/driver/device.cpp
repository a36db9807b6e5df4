// One driver with one device: a tile of a PVC, whose name says that it is simulated.
#include "api.hpp"
#include "events.hpp"

#include "../core/launch.hpp"

using namespace pyjm::driver;

struct _ze_driver_handle_t {};  // NOLINT(bugprone-reserved-identifier): Level Zero's names
struct _ze_device_handle_t {};  // NOLINT(bugprone-reserved-identifier)
struct _ze_context_handle_t {}; // NOLINT(bugprone-reserved-identifier)

namespace {

_ze_driver_handle_t driver;
_ze_device_handle_t device;

constexpr std::uint32_t intel = 0x8086, pvc_device_id = 0x0bd5;
constexpr std::uint32_t pvc_ip_version = 0x030f0007; // by this, SYCL knows its matrix combinations

} // namespace

ze_device_handle_t pyjm::driver::the_device() {
  return &device;
}

ze_result_t zeInit(ze_init_flags_t) {
  return success;
}

ze_result_t zeDriverGet(uint32_t *count, ze_driver_handle_t *drivers) {
  return list_of_one(count, drivers, [](auto &it) { it = &driver; });
}

ze_result_t zeInitDrivers(uint32_t *count, ze_driver_handle_t *drivers,
                          ze_init_driver_type_desc_t *) {
  return zeDriverGet(count, drivers);
}

ze_result_t zeDriverGetApiVersion(ze_driver_handle_t, ze_api_version_t *version) {
  *version = ZE_API_VERSION_CURRENT;
  return success;
}

// The version is the graphics compiler's, since that is what a simulated run judges.
ze_result_t zeDriverGetProperties(ze_driver_handle_t, ze_driver_properties_t *properties) {
  cleared(*properties).driverVersion = std::strtoul(setting("DRIVER_VERSION").c_str(), nullptr, 10);
  return success;
}

ze_result_t zeDriverGetExtensionProperties(ze_driver_handle_t, uint32_t *count,
                                           ze_driver_extension_properties_t *properties) {
  static constexpr std::array names{ZE_MODULE_PROGRAM_EXP_NAME, ZE_DEVICE_IP_VERSION_EXT_NAME,
                                    ZE_GLOBAL_OFFSET_EXP_NAME};
  for (std::size_t i = 0; properties != nullptr && i < std::min<std::size_t>(*count, names.size());
       ++i) {
    std::snprintf(properties[i].name, sizeof properties[i].name, "%s", names[i]);
    properties[i].version = ZE_MAKE_VERSION(1, 0);
  }
  *count = names.size();
  return success;
}

ze_result_t zeDriverGetExtensionFunctionAddress(ze_driver_handle_t, const char *, void **address) {
  *address = nullptr;
  return ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

ze_result_t zeDeviceGet(ze_driver_handle_t, uint32_t *count, ze_device_handle_t *devices) {
  return list_of_one(count, devices, [](auto &it) { it = &device; });
}

ze_result_t zeDeviceGetRootDevice(ze_device_handle_t, ze_device_handle_t *root) {
  *root = nullptr;
  return success;
}

ze_result_t zeDeviceGetSubDevices(ze_device_handle_t, uint32_t *count, ze_device_handle_t *) {
  *count = 0;
  return success;
}

ze_result_t zeDeviceGetProperties(ze_device_handle_t, ze_device_properties_t *properties) {
  ze_device_properties_t &it = cleared(*properties);
  it.type = ZE_DEVICE_TYPE_GPU;
  it.vendorId = intel;
  it.deviceId = pvc_device_id;
  it.coreClockRate = 1600;
  it.maxMemAllocSize = memory_bytes;
  it.maxHardwareContexts = 1 << 16;
  it.numThreadsPerEU = 8;
  it.physicalEUSimdWidth = 16;
  it.numEUsPerSubslice = 8;
  it.numSubslicesPerSlice = 16;
  it.numSlices = 4;
  // One tick is a nanosecond. Version 1.2 of the structure counts ticks a second instead.
  it.timerResolution = it.stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2 ? 1'000'000'000 : 1;
  it.timestampValidBits = it.kernelTimestampValidBits = 64;
  std::snprintf(it.name, sizeof it.name, "%s", setting("DEVICE_NAME").c_str());
  if (auto *ip = find_extension<ze_device_ip_version_ext_t>(
          it.pNext, ZE_STRUCTURE_TYPE_DEVICE_IP_VERSION_EXT))
    ip->ipVersion = pvc_ip_version;
  return success;
}

ze_result_t zeDeviceGetComputeProperties(ze_device_handle_t,
                                         ze_device_compute_properties_t *properties) {
  ze_device_compute_properties_t &it = cleared(*properties);
  it.maxTotalGroupSize = it.maxGroupSizeX = it.maxGroupSizeY = it.maxGroupSizeZ = most_work_items;
  it.maxGroupCountX = it.maxGroupCountY = it.maxGroupCountZ = UINT32_MAX;
  it.maxSharedLocalMemory = pyjm::simulator::most_local_bytes;
  it.numSubGroupSizes = 2;
  it.subGroupSizes[0] = 16;
  it.subGroupSizes[1] = 32;
  return success;
}

ze_result_t zeDeviceGetModuleProperties(ze_device_handle_t,
                                        ze_device_module_properties_t *properties) {
  ze_device_module_properties_t &it = cleared(*properties);
  it.spirvVersionSupported = ZE_MAKE_VERSION(1, 5);
  it.flags = ZE_DEVICE_MODULE_FLAG_FP16 | ZE_DEVICE_MODULE_FLAG_FP64 |
             ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS | ZE_DEVICE_MODULE_FLAG_DP4A;
  it.fp16flags = it.fp64flags =
      ZE_DEVICE_FP_FLAG_DENORM | ZE_DEVICE_FP_FLAG_INF_NAN | ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST |
      ZE_DEVICE_FP_FLAG_ROUND_TO_ZERO | ZE_DEVICE_FP_FLAG_ROUND_TO_INF | ZE_DEVICE_FP_FLAG_FMA;
  it.fp32flags = it.fp64flags | ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT;
  it.maxArgumentsSize = 2048;
  it.printfBufferSize = pyjm::simulator::printf_buffer_bytes;
  return success;
}

ze_result_t zeDeviceGetCommandQueueGroupProperties(ze_device_handle_t, uint32_t *count,
                                                   ze_command_queue_group_properties_t *groups) {
  return list_of_one(count, groups, [](auto &it) {
    cleared(it).flags =
        ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE | ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
    it.maxMemoryFillPatternSize = SIZE_MAX;
    it.numQueues = 1;
  });
}

ze_result_t zeDeviceGetMemoryProperties(ze_device_handle_t, uint32_t *count,
                                        ze_device_memory_properties_t *memories) {
  return list_of_one(count, memories, [](auto &it) { cleared(it).totalSize = memory_bytes; });
}

ze_result_t zeDeviceGetMemoryAccessProperties(ze_device_handle_t,
                                              ze_device_memory_access_properties_t *properties) {
  ze_device_memory_access_properties_t &it = cleared(*properties);
  it.hostAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW;
  it.deviceAllocCapabilities = it.sharedSingleDeviceAllocCapabilities =
      ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
  return success;
}

ze_result_t zeDeviceGetCacheProperties(ze_device_handle_t, uint32_t *count,
                                       ze_device_cache_properties_t *caches) {
  return list_of_one(count, caches, [](auto &it) { cleared(it).cacheSize = 192 << 20; });
}

ze_result_t zeDeviceGetImageProperties(ze_device_handle_t,
                                       ze_device_image_properties_t *properties) {
  cleared(*properties);
  return success;
}

ze_result_t zeDeviceGetGlobalTimestamps(ze_device_handle_t, uint64_t *host, uint64_t *on_device) {
  *host = *on_device = nanoseconds_now();
  return success;
}

ze_result_t zeContextCreate(ze_driver_handle_t, const ze_context_desc_t *,
                            ze_context_handle_t *context) {
  return create(context);
}

ze_result_t zeContextDestroy(ze_context_handle_t context) {
  return destroy(context);
}
