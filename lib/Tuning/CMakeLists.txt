convergent_unroll_library(ConvergentUnrollTuning
  Choice.cpp
  TuningFile.cpp
)
