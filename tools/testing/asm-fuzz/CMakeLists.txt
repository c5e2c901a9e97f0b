option(CONVERGENT_UNROLL_FUZZER "Build asm-fuzz; needs clang's libFuzzer" OFF)
if(NOT CONVERGENT_UNROLL_FUZZER)
  # Tells clang-tidy how the file is compiled.
  add_library(AsmFuzzerObject OBJECT EXCLUDE_FROM_ALL AsmFuzzer.cpp)
  target_link_libraries(AsmFuzzerObject PRIVATE ConvergentUnrollFlags)
  return()
endif()

# The fuzzer needs an instrumented copy of the library.
get_target_property(sources ConvergentUnrollTarget SOURCES)
list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/lib/Target/")
add_executable(asm-fuzz AsmFuzzer.cpp ${sources})
target_compile_options(asm-fuzz PRIVATE -fsanitize=fuzzer,address,undefined
  -fno-sanitize-recover=all -UNDEBUG)
target_link_options(asm-fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(asm-fuzz PRIVATE ConvergentUnrollFlags LLVM)
