add_executable(unroll-nvcc
  Dependencies.cpp
  Handover.cpp
  Launch.cpp
  Main.cpp
  Swap/Assemble.cpp
  Swap/LaterSteps.cpp
  Swap/Swap.cpp
)
# libstdc++ 12's stable_partition calls a function that it has itself deprecated.
target_compile_options(unroll-nvcc PRIVATE -Wno-deprecated-declarations)
target_link_libraries(unroll-nvcc PRIVATE ConvergentUnrollTools LLVM)
