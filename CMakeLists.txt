cmake_minimum_required(VERSION 3.20)
project(pyjm LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

function(pyjm_add_extension name)
  pybind11_add_module(${name} NO_EXTRAS ${ARGN})
  target_include_directories(${name} PRIVATE sycl_src/include)
  target_compile_options(${name} PRIVATE -Wall -Wextra -O1)
  install(TARGETS ${name} LIBRARY DESTINATION pyjm)
endfunction()

pyjm_add_extension(_cxx_rules sycl_src/bindings/rules.cpp)
pyjm_add_extension(_dlpack sycl_src/bindings/dlpack.cpp)

if(NOT (CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64"))
  set(pyjm_has_runtime OFF)
else()
  set(pyjm_has_runtime ON)
endif()
option(PYJM_WITH_SYCL "Build the part that needs Intel's SYCL runtime" ${pyjm_has_runtime})
if(NOT PYJM_WITH_SYCL)
  message(STATUS "Building without SYCL: pyjm will validate, but run nothing on a device")
  return()
endif()

# Intel's wheels install into <prefix>/include and <prefix>/lib, three levels above dpctl. Importing
# dpctl here would start the runtime, so it is only located.
execute_process(
  COMMAND "${Python_EXECUTABLE}" -c
          "import importlib.util as u; print(u.find_spec('dpctl').submodule_search_locations[0])"
  OUTPUT_VARIABLE dpctl_dir OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
get_filename_component(sycl_prefix "${dpctl_dir}/../../../.." ABSOLUTE)
if(NOT EXISTS "${sycl_prefix}/include/sycl/sycl.hpp")
  message(FATAL_ERROR "No SYCL headers in ${sycl_prefix}/include. Install intel-sycl-rt beside dpctl.")
endif()

pyjm_add_extension(_sycl sycl_src/bindings/sycl.cpp)
target_include_directories(_sycl SYSTEM PRIVATE "${sycl_prefix}/include" "${dpctl_dir}/include")
target_compile_definitions(_sycl PRIVATE SYCL_DISABLE_FSYCL_SYCLHPP_WARNING)
# No run path: Python loads these libraries by their full names first.
target_link_libraries(_sycl PRIVATE "${sycl_prefix}/lib/libsycl.so"
                                    "${sycl_prefix}/lib/libOpenCL.so")
