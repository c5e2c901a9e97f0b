convergent_unroll_library(ConvergentUnrollTuning
  Choice.cpp
  Expectation.cpp
  Fingerprint.cpp
  SymbolNames.cpp
  TuningFile.cpp
  TuningJSON.cpp
)
