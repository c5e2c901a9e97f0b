convergent_unroll_library(ConvergentUnrollTuning
  Choice.cpp
  Expectation.cpp
  TuningFile.cpp
)
