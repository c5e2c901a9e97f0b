convergent_unroll_library(ConvergentUnrollCost
  LoopTraits.cpp
  PeakRegisters.cpp
  TripEstimate.cpp
  BackEnd/Assemble.cpp
  BackEnd/Flags.cpp
  BackEnd/PtxasLog.cpp
  BackEnd/Trial.cpp
)
target_link_libraries(ConvergentUnrollCost PUBLIC ConvergentUnrollAnalysis)
