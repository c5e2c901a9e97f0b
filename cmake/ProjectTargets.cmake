# How every library and tool of the project is compiled.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# $<1:...> keeps multi-configuration generators from adding a subdirectory.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# What an embedding project sets for its own code must not reach the plugins.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")
unset(CMAKE_CXX_VISIBILITY_PRESET)

add_library(ConvergentUnrollFlags INTERFACE)
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_include_directories(ConvergentUnrollFlags
  INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_include_directories(ConvergentUnrollFlags SYSTEM
  INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(ConvergentUnrollFlags INTERFACE
  ${llvm_definitions} -Wall -Wextra -fno-exceptions -fvisibility-inlines-hidden
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

option(CONVERGENT_UNROLL_ASSERTIONS "Keep assertions in every build type" OFF)
if(CONVERGENT_UNROLL_ASSERTIONS)
  target_compile_options(ConvergentUnrollFlags INTERFACE -UNDEBUG)
endif()

option(CONVERGENT_UNROLL_SANITIZE "Build with clang's address and UB sanitisers" OFF)
if(CONVERGENT_UNROLL_SANITIZE)
  # clang and opt are not sanitised, so the tests preload the shared runtime.
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
    OUTPUT_VARIABLE sanitizer_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  cmake_path(GET sanitizer_runtime PARENT_PATH CMAKE_BUILD_RPATH)
  target_compile_options(ConvergentUnrollFlags INTERFACE -fsanitize=address,undefined
    -fno-sanitize-recover=all -O0 -gline-tables-only -UNDEBUG)
  target_link_options(ConvergentUnrollFlags
    INTERFACE -fsanitize=address,undefined -shared-libsan)
endif()

# The first library owns the precompiled header and the others share it.
function(convergent_unroll_library name)
  add_library(${name} STATIC ${ARGN})
  target_link_libraries(${name} PUBLIC ConvergentUnrollFlags)
  if(name STREQUAL "ConvergentUnrollTarget")
    target_precompile_headers(${name}
      PRIVATE "${PROJECT_SOURCE_DIR}/cmake/Precompiled.h")
  else()
    target_precompile_headers(${name} REUSE_FROM ConvergentUnrollTarget)
  endif()
endfunction()
