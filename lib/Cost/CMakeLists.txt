convergent_unroll_library(ConvergentUnrollCost
  LoopTraits.cpp
  PeakRegisters.cpp
  RegisterPressure.cpp
  TripEstimate.cpp
)
target_link_libraries(ConvergentUnrollCost PUBLIC ConvergentUnrollAnalysis)
