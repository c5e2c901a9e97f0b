# Only the tools load this plugin, so it is not in the config file.
add_library(ConvergentUnrollSnapshot MODULE Clang/Snapshot.cpp)
set_target_properties(ConvergentUnrollSnapshot PROPERTIES PREFIX "" DEBUG_POSTFIX "")
target_link_libraries(ConvergentUnrollSnapshot PRIVATE ConvergentUnrollFlags)

install(TARGETS ConvergentUnrollSnapshot
  DESTINATION lib/convergent-unroll-${LLVM_VERSION_MAJOR}/lib)

foreach(header nvcc_compat.h nvcc_compat_atomics.h)
  configure_file(include/${header} "${PROJECT_BINARY_DIR}/include/${header}" COPYONLY)
endforeach()
install(DIRECTORY include DESTINATION lib/convergent-unroll-${LLVM_VERSION_MAJOR})

add_library(ConvergentUnrollTools STATIC
  Clang/Job.cpp
  Clang/Ptxas.cpp
  Clang/Records.cpp
  Clang/Toolchain.cpp
  Clang/Toolkit.cpp
  Nvcc/HostCompiler.cpp
  Nvcc/NvccCommand.cpp
  Nvcc/NvccFlags.cpp
  Nvcc/NvccImages.cpp
  Nvcc/NvccOptions.cpp
  Process/Cleanup.cpp
  Process/Files.cpp
  Process/Process.cpp
  Project/CompilationDatabase.cpp
  Project/CompileCommand.cpp
)
set_source_files_properties(Clang/Toolchain.cpp PROPERTIES
  COMPILE_DEFINITIONS "CONVERGENT_UNROLL_CLANG=\"${LLVM_TOOLS_BINARY_DIR}/clang\"")
target_include_directories(ConvergentUnrollTools PUBLIC "${PROJECT_SOURCE_DIR}/tools")

find_package(Threads REQUIRED)
target_link_libraries(ConvergentUnrollTools
  PUBLIC ConvergentUnrollFlags LLVM Threads::Threads)
