# The checker judges the plugin, so it links none of the plugin's libraries.
add_executable(unroll-check
  Arithmetic.cpp
  Assembly.cpp
  Builtins.cpp
  Collectives.cpp
  Compare.cpp
  Constants.cpp
  Launch.cpp
  Main.cpp
  Memory.cpp
  NamedBarriers.cpp
  Program.cpp
  Races.cpp
  Run.cpp
  Scheduler.cpp
  Thread.cpp
  ThreadBuiltins.cpp
  ThreadMemory.cpp
  ThreadSignals.cpp
  )
target_link_libraries(unroll-check PRIVATE ConvergentUnrollFlags LLVM)
target_precompile_headers(unroll-check
  PRIVATE "${PROJECT_SOURCE_DIR}/cmake/Precompiled.h")
