# These test the project, and are not installed.
add_subdirectory(asm-fuzz)
add_subdirectory(unroll-bench)
add_subdirectory(unroll-check)
