# find_package(pyjm CONFIG), with -Dpyjm_DIR="$(pyjm cflags --cmake-dir)". Add -fsycl yourself.
#
#   pyjm::matrix            <pyjm/matrix.hpp> and the other headers, on the native back end
#   pyjm::portable          the same, on the back end that runs on any device
#   pyjm::checks            the same, with every call checked
#   pyjm::dpcpp_names       the same, under DPC++'s names
#   pyjm::offset_overloads  DPC++'s own joint_matrix, with the offset overloads added
#
# The first four combine. The variable PYJM_ARCH names the profile that the checks apply.
if(TARGET pyjm::matrix)
  return()
endif()

get_filename_component(pyjm_root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

add_library(pyjm::matrix INTERFACE IMPORTED)
target_include_directories(pyjm::matrix INTERFACE "${pyjm_root}/include")
target_compile_features(pyjm::matrix INTERFACE cxx_std_17)
if(PYJM_ARCH)
  target_compile_definitions(pyjm::matrix INTERFACE "PYJM_ARCH=${PYJM_ARCH}")
endif()

foreach(pyjm_mode portable checks dpcpp_names offset_overloads)
  add_library(pyjm::${pyjm_mode} INTERFACE IMPORTED)
  target_link_libraries(pyjm::${pyjm_mode} INTERFACE pyjm::matrix)
endforeach()

target_compile_definitions(pyjm::portable INTERFACE PYJM_PORTABLE=1)
target_compile_definitions(pyjm::checks INTERFACE PYJM_CHECKS=1)
# An imported folder would become -isystem, which is searched too late to replace DPC++'s header.
target_compile_options(pyjm::dpcpp_names INTERFACE "-I${pyjm_root}/compat")
target_compile_options(pyjm::offset_overloads INTERFACE "-I${pyjm_root}/compat/offset_overloads")

unset(pyjm_root)
