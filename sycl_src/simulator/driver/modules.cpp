#include "modules.hpp"

#include "build_client.hpp"

#include <sstream>

using namespace pyjm::driver;
namespace simulator = pyjm::simulator;

struct _ze_module_build_log_handle_t { // NOLINT(bugprone-reserved-identifier): Level Zero's name
  std::string text;
};

namespace {

// Level Zero's way to return bytes: first their number, and in a second call the bytes.
ze_result_t return_bytes(const char *bytes, std::size_t count, size_t *size, void *place) {
  if (place != nullptr) std::memcpy(place, bytes, std::min(*size, count));
  if (place == nullptr || *size == 0) *size = count;
  return success;
}

// A constant's value comes with no size. Only the module knows that, so this asks the server.
std::string specialised(const std::string &spirv, const ze_module_constants_t *constants) {
  if (constants == nullptr || constants->numConstants == 0) return spirv;
  std::vector<std::string> request{"constant_sizes", spirv};
  for (uint32_t i = 0; i < constants->numConstants; ++i)
    request.push_back(std::to_string(constants->pConstantIds[i]));
  const std::vector<std::string> sizes = ask_build_server(request);
  request[0] = "specialise";
  for (uint32_t i = 0; i < constants->numConstants; ++i)
    request.emplace_back(static_cast<const char *>(constants->pConstantValues[i]),
                         std::stoul(sizes.at(i)));
  return ask_build_server(request).at(0);
}

std::string text_of(const std::uint8_t *bytes, std::size_t size) {
  return {reinterpret_cast<const char *>(bytes), size};
}

std::vector<std::string> build_request(const ze_module_desc_t &it) {
  if (it.format == ZE_MODULE_FORMAT_NATIVE) return {"load", text_of(it.pInputModule, it.inputSize)};
  const auto options = [](const char *flags) { return flags == nullptr ? "" : flags; };
  const auto *parts = find_extension<const ze_module_program_exp_desc_t>(
      it.pNext, ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC);
  if (parts == nullptr)
    return {"build", options(it.pBuildFlags),
            specialised(text_of(it.pInputModule, it.inputSize), it.pConstants)};
  // As in Intel's driver, the flags of every part apply to the whole.
  std::vector<std::string> request{"build", options(it.pBuildFlags)};
  for (uint32_t i = 0; i < parts->count; ++i) {
    if (parts->pBuildFlags != nullptr)
      request[1] += std::string(" ") + options(parts->pBuildFlags[i]);
    request.push_back(specialised(text_of(parts->pInputModules[i], parts->inputSizes[i]),
                                  parts->pConstants == nullptr ? nullptr : parts->pConstants[i]));
  }
  return request;
}

// With 256 registers each, half as many threads fit on a core.
uint32_t largest_group(const simulator::kernel_code &code) {
  return std::min<uint32_t>(most_work_items, code.simd_size * (code.registers > 128 ? 32 : 64));
}

uint32_t largest_divisor(uint32_t number, uint32_t limit) {
  uint32_t divisor = std::max(std::min(number, limit), 1U);
  while (number % divisor != 0) --divisor;
  return divisor;
}

} // namespace

ze_result_t zeModuleCreate(ze_context_handle_t, ze_device_handle_t,
                           const ze_module_desc_t *description, ze_module_handle_t *module,
                           ze_module_build_log_handle_t *log) {
  return guarded([&] {
    *module = nullptr;
    if (log != nullptr) *log = new _ze_module_build_log_handle_t;
    const std::vector<std::string> reply = ask_build_server(build_request(*description));
    if (log != nullptr) (*log)->text = reply.at(0);
    if (reply.size() == 1) return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    std::istringstream records(reply.at(2));
    *module = new _ze_module_handle_t{reply[1], std::make_shared<simulator::program>(records)};
    return success;
  });
}

ze_result_t zeModuleDestroy(ze_module_handle_t module) {
  return destroy(module);
}

ze_result_t zeModuleBuildLogGetString(ze_module_build_log_handle_t log, size_t *size, char *text) {
  return return_bytes(log->text.c_str(), log->text.size() + 1, size, text);
}

ze_result_t zeModuleBuildLogDestroy(ze_module_build_log_handle_t log) {
  return destroy(log);
}

ze_result_t zeModuleGetNativeBinary(ze_module_handle_t module, size_t *size, uint8_t *binary) {
  return return_bytes(module->binary.data(), module->binary.size(), size, binary);
}

ze_result_t zeModuleGetProperties(ze_module_handle_t, ze_module_properties_t *properties) {
  cleared(*properties); // a module with undefined symbols does not build
  return success;
}

ze_result_t zeModuleGetKernelNames(ze_module_handle_t module, uint32_t *count, const char **names) {
  const auto &kernels = module->code->kernels;
  for (std::size_t i = 0; names != nullptr && i < std::min<std::size_t>(*count, kernels.size());
       ++i)
    names[i] = kernels[i].name.c_str();
  *count = kernels.size();
  return success;
}

ze_result_t zeModuleGetGlobalPointer(ze_module_handle_t module, const char *name, size_t *size,
                                     void **pointer) {
  const auto found = module->code->symbols.find(name);
  if (found == module->code->symbols.end()) return ZE_RESULT_ERROR_INVALID_GLOBAL_NAME;
  if (size != nullptr) *size = found->second.size;
  if (pointer != nullptr) *pointer = reinterpret_cast<void *>(found->second.address);
  return success;
}

ze_result_t zeKernelCreate(ze_module_handle_t module, const ze_kernel_desc_t *description,
                           ze_kernel_handle_t *kernel) {
  return guarded([&] {
    for (const simulator::kernel_code &code : module->code->kernels) {
      if (code.name != description->pKernelName) continue;
      *kernel = new _ze_kernel_handle_t{module->code, &code, {}};
      (*kernel)->arguments.resize(code.arguments);
      return success;
    }
    return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
  });
}

ze_result_t zeKernelDestroy(ze_kernel_handle_t kernel) {
  return destroy(kernel);
}

ze_result_t zeKernelGetName(ze_kernel_handle_t kernel, size_t *size, char *name) {
  return return_bytes(kernel->code->name.c_str(), kernel->code->name.size() + 1, size, name);
}

ze_result_t zeKernelGetProperties(ze_kernel_handle_t kernel, ze_kernel_properties_t *properties) {
  const simulator::kernel_code &code = *kernel->code;
  ze_kernel_properties_t &it = cleared(*properties);
  it.numKernelArgs = code.arguments;
  it.requiredGroupSizeX = code.required_group_size[0];
  it.requiredGroupSizeY = code.required_group_size[1];
  it.requiredGroupSizeZ = code.required_group_size[2];
  it.requiredSubgroupSize = code.required_sub_group_size;
  it.maxSubgroupSize = code.simd_size;
  it.maxNumSubgroups = largest_group(code) / code.simd_size;
  it.localMemSize = code.local_bytes;
  it.privateMemSize = code.private_bytes / code.simd_size;
  it.spillMemSize = code.scratch_bytes[0];
  if (auto *largest = find_extension<ze_kernel_max_group_size_properties_ext_t>(
          it.pNext, ZE_STRUCTURE_TYPE_KERNEL_MAX_GROUP_SIZE_EXT_PROPERTIES))
    largest->maxGroupSize = largest_group(code);
  return success;
}

ze_result_t zeKernelSetArgumentValue(ze_kernel_handle_t kernel, uint32_t index, size_t size,
                                     const void *value) {
  if (index >= kernel->arguments.size()) return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX;
  return guarded([&] {
    const auto *bytes = static_cast<const std::uint8_t *>(value);
    kernel->arguments[index] = {size, {bytes, bytes == nullptr ? bytes : bytes + size}};
    return success;
  });
}

ze_result_t zeKernelSetGroupSize(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z) {
  const simulator::extents size{x, y, z}, &required = kernel->code->required_group_size;
  const double items = static_cast<double>(x) * y * z;
  if (items == 0 || items > largest_group(*kernel->code) || (required[0] != 0 && size != required))
    return ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
  kernel->group_size = size;
  return success;
}

ze_result_t zeKernelSuggestGroupSize(ze_kernel_handle_t kernel, uint32_t all_x, uint32_t all_y,
                                     uint32_t all_z, uint32_t *x, uint32_t *y, uint32_t *z) {
  const uint32_t limit = largest_group(*kernel->code);
  *x = largest_divisor(all_x, limit);
  *y = largest_divisor(all_y, limit / *x);
  *z = largest_divisor(all_z, limit / *x / *y);
  return success;
}

ze_result_t zeKernelSetGlobalOffsetExp(ze_kernel_handle_t kernel, uint32_t x, uint32_t y,
                                       uint32_t z) {
  kernel->global_offset = {x, y, z};
  return success;
}

ze_result_t zeKernelSetIndirectAccess(ze_kernel_handle_t, ze_kernel_indirect_access_flags_t) {
  return success;
}

ze_result_t zeKernelSetCacheConfig(ze_kernel_handle_t, ze_cache_config_flags_t) {
  return success;
}
