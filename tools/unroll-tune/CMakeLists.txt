# `measure` and the replay library run where LLVM is not installed. They take
# single objects from static libraries, without those libraries' dependencies.
set(runtime "${PROJECT_BINARY_DIR}/libexec/unroll-tune")
set(home lib/convergent-unroll-${LLVM_VERSION_MAJOR})
set(static_support $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle>
  Threads::Threads ${CMAKE_DL_LIBS})
find_package(Threads REQUIRED)

add_library(UnrollTuneShared OBJECT Shared/Channel.cpp)
target_include_directories(UnrollTuneShared PUBLIC . ..)
# libstdc++ 12's stable_sort calls a function that it has itself deprecated.
target_compile_options(UnrollTuneShared INTERFACE -Wno-deprecated-declarations)
target_link_libraries(UnrollTuneShared PUBLIC ConvergentUnrollFlags)

add_library(UnrollTuneMeasure OBJECT
  Measure/Answer.cpp
  Measure/Assembler.cpp
  Measure/Assumptions.cpp
  Measure/Contest.cpp
  Measure/Input.cpp
  Measure/Options.cpp
  Measure/Output.cpp
  Measure/Patch.cpp
  Measure/PausedLaunch.cpp
  Measure/Prepared.cpp
  Measure/Program.cpp
  Measure/Progress.cpp
  Measure/Pruning.cpp
  Measure/Referee.cpp
  Measure/Samples.cpp
  Measure/Search.cpp
  Measure/Session.cpp
  Measure/Tuning.cpp
  Measure/VersionSearch.cpp
  Measure/Workers.cpp
  Measure/Workshop.cpp
)
target_link_libraries(UnrollTuneMeasure PUBLIC UnrollTuneShared)

add_executable(unroll-tune
  Main.cpp
  Build/Advice.cpp
  Build/Backup.cpp
  Build/Outcome.cpp
  Build/Rebuild.cpp
  Build/Recording.cpp
  Build/Step.cpp
  Build/Timing.cpp
  Prepare/Candidates.cpp
  Prepare/Folder.cpp
  Prepare/KernelCode.cpp
  Prepare/NamedBuild.cpp
  Prepare/NvccCode.cpp
  Prepare/Parameters.cpp
  Prepare/Preparer.cpp
  Prepare/SourceFile.cpp
)
target_link_libraries(unroll-tune PRIVATE
  UnrollTuneMeasure UnrollTuneShared ConvergentUnrollTools LLVM)

# Without these, unroll-tune only merges tuning files and writes patches.
find_package(CUDAToolkit 12.4 QUIET)
if(TARGET CUDA::cupti AND TARGET CUDA::cuda_driver AND TARGET LLVMSupport)
  cmake_path(GET CUDA_cupti_LIBRARY PARENT_PATH cupti_directory)
  set(checkpoint "${cupti_directory}/libcheckpoint.so")
endif()
set_source_files_properties(Prepare/Folder.cpp PROPERTIES COMPILE_DEFINITIONS
  "UNROLL_TUNE_CUPTI_LIBRARIES=\"${checkpoint}:${CUDA_cupti_LIBRARY}.${CUDAToolkit_VERSION_MAJOR}\"")
if(NOT EXISTS "${checkpoint}" OR NOT EXISTS "${LLVM_TOOLS_BINARY_DIR}/clang")
  message(STATUS "No CUDA toolkit with CUPTI: unroll-tune will not be able to measure")
  return()
endif()

add_executable(unroll-tune-measure Measure/Main.cpp)
target_link_libraries(unroll-tune-measure PRIVATE UnrollTuneMeasure UnrollTuneShared
  ConvergentUnrollTools ${static_support})
target_link_options(unroll-tune-measure PRIVATE LINKER:--gc-sections)
set_target_properties(unroll-tune-measure PROPERTIES
  OUTPUT_NAME measure RUNTIME_OUTPUT_DIRECTORY "$<1:${runtime}>")

add_custom_command(OUTPUT "${runtime}/lib/helpers.ptx"
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/clang" -x cuda --cuda-device-only --offload-arch=sm_70
    -nogpuinc -nogpulib --cuda-feature=+ptx80 -std=c++17 -O2 -w -S
    "${CMAKE_CURRENT_SOURCE_DIR}/Replay/Kernels.cu" -o "${runtime}/lib/helpers.ptx"
  DEPENDS Replay/Kernels.cu VERBATIM)

add_library(unroll-tune-replay MODULE
  Replay/Graphs.cpp
  Replay/Injection.cpp
  Replay/Launch.cpp
  Replay/ManagedCopies.cpp
  Replay/Profile.cpp
  Replay/ProgramState.cpp
  Replay/Rehearsal.cpp
  Replay/Replay.cpp
  Replay/Safety.cpp
  Replay/SavedMemory.cpp
  Replay/Spread.cpp
  Replay/Workbench.cpp
  "${runtime}/lib/helpers.ptx"
)
target_link_libraries(unroll-tune-replay PRIVATE
  UnrollTuneShared ConvergentUnrollTuning ${static_support} CUDA::cupti "${checkpoint}" CUDA::cuda_driver)
# The measured program may hold an LLVM of its own, as Triton does.
target_link_options(unroll-tune-replay PRIVATE LINKER:--gc-sections
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Replay/exports.map")
# The path leaves out the toolkit's stub of the driver.
set_target_properties(unroll-tune-replay PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "$<1:${runtime}/lib>" DEBUG_POSTFIX ""
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH OFF
  INSTALL_RPATH "$ORIGIN;${cupti_directory}")
add_dependencies(unroll-tune unroll-tune-measure unroll-tune-replay)
install(DIRECTORY "${runtime}" DESTINATION ${home}/libexec USE_SOURCE_PERMISSIONS)

# A stand-in for the driver and CUPTI, and a program for it, for the tests.
set(mock "${PROJECT_SOURCE_DIR}/test/Tune/Inputs/Mock")
add_library(unroll-tune-mock SHARED "${mock}/Cupti.cpp" "${mock}/Driver.cpp"
  "${mock}/Graphs.cpp")
target_include_directories(unroll-tune-mock PRIVATE Replay)
target_include_directories(unroll-tune-mock SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS}
  $<TARGET_PROPERTY:CUDA::cupti,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(unroll-tune-mock PRIVATE ${CMAKE_DL_LIBS})
add_executable(unroll-tune-mock-program "${mock}/Program.cpp")
target_link_libraries(unroll-tune-mock-program PRIVATE unroll-tune-mock)
set_target_properties(unroll-tune-mock PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/test/Tune/mock>")
set_target_properties(unroll-tune-mock-program PROPERTIES OUTPUT_NAME program
  RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/test/Tune/mock>")
