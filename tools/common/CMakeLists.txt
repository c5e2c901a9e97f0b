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
  Clang/KernelBitcode.cpp
  Clang/KernelCompiler.cpp
  Clang/KernelOptions.cpp
  Clang/Ptxas.cpp
  Clang/Records.cpp
  Clang/Toolchain.cpp
  Clang/Toolkit.cpp
  Nvcc/DeviceCode.cpp
  Nvcc/HostCompiler.cpp
  Nvcc/Installation.cpp
  Nvcc/NvccCommand.cpp
  Nvcc/NvccFlags.cpp
  Nvcc/NvccImages.cpp
  Nvcc/NvccOptions.cpp
  Nvcc/NvccPtx.cpp
  Nvcc/NvccSteps.cpp
  Process/Cleanup.cpp
  Process/Files.cpp
  Process/Process.cpp
  Process/Shell.cpp
  Project/CompilationDatabase.cpp
  Project/CompileCommand.cpp
  Project/NamedFile.cpp
  Ptx/KernelPtx.cpp
  Ptx/PtxModule.cpp
  Splice/Matching.cpp
  Splice/Splice.cpp
  Splice/TwoBodies.cpp
)
set_source_files_properties(Clang/Toolchain.cpp PROPERTIES
  COMPILE_DEFINITIONS "CONVERGENT_UNROLL_CLANG=\"${LLVM_TOOLS_BINARY_DIR}/clang\"")
target_include_directories(ConvergentUnrollTools PUBLIC "${PROJECT_SOURCE_DIR}/tools")

# libstdc++ 12's stable_sort calls a function that it has itself deprecated.
set_source_files_properties(Splice/TwoBodies.cpp PROPERTIES
  COMPILE_OPTIONS -Wno-deprecated-declarations)

find_package(Threads REQUIRED)
target_link_libraries(ConvergentUnrollTools
  PUBLIC ConvergentUnrollTuning ConvergentUnrollCost Threads::Threads)
add_dependencies(ConvergentUnrollTools ConvergentUnrollSnapshot ${plugins})

# Like the front end's plugin, this needs clang's headers.
if(TARGET ConvergentUnrollFrontend)
  add_library(NvccDialect MODULE
    Nvcc/Dialect/HostInterface.cpp
    Nvcc/Dialect/Macros.cpp
    Nvcc/Dialect/Passes.cpp
    Nvcc/Dialect/Plugin.cpp
  )
  set_target_properties(NvccDialect PROPERTIES PREFIX "" DEBUG_POSTFIX "")
  target_include_directories(NvccDialect PRIVATE "${PROJECT_SOURCE_DIR}/tools")
  target_link_libraries(NvccDialect PRIVATE ConvergentUnrollFlags)
  install(TARGETS NvccDialect DESTINATION lib/convergent-unroll-${LLVM_VERSION_MAJOR}/lib)
  add_dependencies(ConvergentUnrollTools NvccDialect)
endif()
