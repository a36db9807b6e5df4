// An OpenCL layer that makes a device copy but never execute: each launch becomes a marker.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <cstring>

namespace {

cl_icd_dispatch dispatch;
const cl_icd_dispatch *driver;

cl_int launch_nothing(cl_command_queue queue, cl_kernel, cl_uint, const size_t *, const size_t *,
                      const size_t *, cl_uint waits, const cl_event *wait_list, cl_event *done) {
  return driver->clEnqueueMarkerWithWaitList(queue, waits, wait_list, done);
}

} // namespace

cl_int clGetLayerInfo(cl_layer_info name, size_t, void *value, size_t *size) {
  if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (value != nullptr) std::memcpy(value, &version, sizeof version);
  if (size != nullptr) *size = sizeof version;
  return CL_SUCCESS;
}

// The loader fills the entries that stay null with the driver's.
cl_int clInitLayer(cl_uint, const cl_icd_dispatch *below, cl_uint *entries,
                   const cl_icd_dispatch **ours) {
  driver = below;
  dispatch.clEnqueueNDRangeKernel = launch_nothing;
  *entries = sizeof dispatch / sizeof(void *);
  *ours = &dispatch;
  return CL_SUCCESS;
}

// Newer loaders look for this one instead.
extern "C" cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *below,
                                            cl_uint *entries, const cl_icd_dispatch **ours,
                                            const cl_layer_properties *) {
  return clInitLayer(count, below, entries, ours);
}
