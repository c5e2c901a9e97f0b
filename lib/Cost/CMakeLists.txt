convergent_unroll_library(ConvergentUnrollCost
  LoopTraits.cpp
  PeakRegisters.cpp
  TripEstimate.cpp
)
target_link_libraries(ConvergentUnrollCost PUBLIC ConvergentUnrollAnalysis)
