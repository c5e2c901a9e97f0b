# The runner is the benchmark's only compiled part, and needs the CUDA toolkit.
find_package(CUDAToolkit QUIET)
if(NOT TARGET CUDA::cuda_driver)
  return()
endif()

add_executable(unroll-bench-runner
  runner/PerThreadReferences.cpp
  runner/Runner.cpp
  runner/UniformReferences.cpp
  runner/Workload.cpp)
# The references handle gigabytes, so they are optimised in every build type.
target_compile_options(unroll-bench-runner PRIVATE -O2 -Wall -Wextra)
target_link_libraries(unroll-bench-runner PRIVATE CUDA::cuda_driver -pthread)
# It runs on another machine, with the real driver and not the toolkit's stub.
set_target_properties(unroll-bench-runner PROPERTIES SKIP_BUILD_RPATH ON)

# A stand-in for the driver that runs the kernels on the CPU, for the tests.
set(emulator "${PROJECT_SOURCE_DIR}/test/Bench/Inputs/Emulator")
add_library(unroll-bench-emulator SHARED
  "${emulator}/Driver.cpp" "${emulator}/Kernels.cpp" "${emulator}/Threads.cpp")
target_include_directories(unroll-bench-emulator BEFORE PRIVATE
  "${emulator}" kernels kernels/include)
target_include_directories(unroll-bench-emulator SYSTEM PRIVATE
  ${CUDAToolkit_INCLUDE_DIRS})
# The host compiler cannot meet every pragma of the kernels.
target_compile_options(unroll-bench-emulator PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
set_target_properties(unroll-bench-emulator PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/Bench/emulator")
