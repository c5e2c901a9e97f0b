convergent_unroll_library(ConvergentUnrollTuning
  TuningFile.cpp
)
