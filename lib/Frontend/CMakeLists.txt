# A second object, because one with clang's symbols does not load in opt or lld.
if(NOT EXISTS "${LLVM_INCLUDE_DIR}/clang/Frontend/FrontendPluginRegistry.h")
  message(STATUS "No clang headers (libclang-${LLVM_VERSION_MAJOR}-dev): "
    "building without #pragma ivdep and the FPGA dialect")
  return()
endif()

convergent_unroll_plugin(ConvergentUnrollFrontend
  BankAttributes.cpp
  ConstantBlock.cpp
  FpgaAttributes.cpp
  FpgaChannels.cpp
  FpgaDialect.cpp
  FpgaLoopPragmas.cpp
  FpgaMacros.cpp
  FrontendAction.cpp
  IvdepMarker.cpp
  LaunchSites.cpp
  ModuleWriter.cpp
  PragmaIvdep.cpp
  TuningDependency.cpp
  UnrollCount.cpp
)
target_link_libraries(ConvergentUnrollFrontend PRIVATE ConvergentUnrollTransforms)
