add_executable(unroll-report
  Advice.cpp
  AliasAdvice.cpp
  Analyze.cpp
  Blocks.cpp
  Compile.cpp
  Cost.cpp
  CostFigures.cpp
  Findings.cpp
  Fold.cpp
  FpgaSource.cpp
  HTMLOutput.cpp
  IRInput.cpp
  Inspector.cpp
  JSONOutput.cpp
  LanePicture.cpp
  LoopAdvice.cpp
  Loops.cpp
  LowerCopies.cpp
  LowerOpenCL.cpp
  LowerPTX.cpp
  Main.cpp
  Names.cpp
  NvccCost.cpp
  SourceLines.cpp
  SourceLoops.cpp
  StackAdvice.cpp
  Summary.cpp
  TextOutput.cpp
  Model/AccessSites.cpp
  Model/AccessTally.cpp
  Model/Channels.cpp
  Model/InitiationInterval.cpp
  Model/IterationGraph.cpp
  Model/LaneAddresses.cpp
  Model/LaneValue.cpp
  Model/LocalBanks.cpp
  Model/MemoryModel.cpp
  Model/Recurrences.cpp
  Model/RequestPrices.cpp
  Model/WarpValues.cpp
  Model/WarpWalk.cpp
)
target_precompile_headers(unroll-report PRIVATE "${PROJECT_SOURCE_DIR}/cmake/Precompiled.h")
target_link_libraries(unroll-report PRIVATE ConvergentUnrollTransforms ConvergentUnrollTools)
get_property(plugins GLOBAL PROPERTY CONVERGENT_UNROLL_PLUGINS)
add_dependencies(unroll-report ConvergentUnrollSnapshot ${plugins})
