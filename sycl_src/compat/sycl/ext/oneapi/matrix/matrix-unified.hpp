// Takes the place of DPC++'s header, inside <sycl/sycl.hpp> too, so that a program written for
// DPC++ gets pyjm's tiles and functions under the names that it knows.
//
// There is no `#pragma once`: the native back end comes back here for the original.
#ifndef PYJM_DETAIL_REPLACES_DPCPP_NAMES
#define PYJM_DETAIL_REPLACES_DPCPP_NAMES
#endif

#ifdef PYJM_DETAIL_WANTS_ORIGINAL

// The enumerations and the query types stay where they are, and both sides share them.
#include <sycl/ext/oneapi/matrix/matrix-unified-utils.hpp>
#include <sycl/ext/oneapi/matrix/query-types.hpp>

namespace sycl {
inline namespace _V1 {
namespace ext::oneapi::experimental::original_matrix {
using matrix::layout;
using matrix::use;
namespace precision = matrix::precision;
} // namespace ext::oneapi::experimental::original_matrix
} // namespace _V1
} // namespace sycl

#define matrix original_matrix
#include_next <sycl/ext/oneapi/matrix/matrix-unified.hpp>
#undef matrix

#elif !defined(PYJM_DETAIL_HAS_DPCPP_NAMES)
#define PYJM_DETAIL_HAS_DPCPP_NAMES

#include <pyjm/cpu_block_io.hpp>
#include <pyjm/matrix.hpp>

// What DPC++'s header brings with it, and programs that include nothing else rely on.
#include <sycl/builtins.hpp>
#include <sycl/ext/oneapi/experimental/annotated_ptr/annotated_ptr.hpp>
#include <sycl/ext/oneapi/matrix/query-types.hpp>
#include <sycl/group.hpp>
#include <sycl/marray.hpp>

namespace sycl {
inline namespace _V1 {
namespace ext::oneapi::experimental::matrix {
using pyjm::joint_matrix;
using pyjm::joint_matrix_apply;
using pyjm::joint_matrix_copy;
using pyjm::joint_matrix_fill;
using pyjm::joint_matrix_load;
using pyjm::joint_matrix_mad;
using pyjm::joint_matrix_prefetch;
using pyjm::joint_matrix_store;
using pyjm::round_to_tf32;
} // namespace ext::oneapi::experimental::matrix

namespace ext::intel::experimental::matrix {
using namespace oneapi::experimental::matrix;
using pyjm::joint_matrix_apply;
using pyjm::joint_matrix_fill_checked;
using pyjm::joint_matrix_load_checked;
using pyjm::joint_matrix_store;
using pyjm::joint_matrix_store_checked;
} // namespace ext::intel::experimental::matrix
} // namespace _V1
} // namespace sycl

#endif
