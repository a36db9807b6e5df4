// The joint_matrix API of sycl_ext_oneapi_matrix and sycl_ext_intel_matrix, offset overloads
// included, in one namespace and on either back end. pyjm/config.hpp has the settings.
#pragma once

#include <pyjm/ops/elementwise.hpp>
#include <pyjm/ops/fallback.hpp>
#include <pyjm/ops/load.hpp>
#include <pyjm/ops/mad.hpp>
#include <pyjm/ops/prefetch.hpp>
#include <pyjm/ops/store.hpp>

#include <sycl/sub_group.hpp>
