# Writes convergent-unroll.cfg, the one switch that turns everything on in clang.

list(TRANSFORM plugins REPLACE ".+" "<CFGDIR>/lib/\\0.so" OUTPUT_VARIABLE files)
list(JOIN files "\n-fplugin=" plugin_flags)
list(JOIN files "\n-Xclang -fdepfile-entry=" dependency_flags)
configure_file("${CMAKE_CURRENT_LIST_DIR}/convergent-unroll.cfg.in"
  "${PROJECT_BINARY_DIR}/convergent-unroll.cfg" @ONLY)
configure_file("${CMAKE_CURRENT_LIST_DIR}/convergent-unroll-auto.cfg.in"
  "${PROJECT_BINARY_DIR}/convergent-unroll-auto.cfg" @ONLY)
configure_file("${CMAKE_CURRENT_LIST_DIR}/ConvergentUnrollInputs.h" "${PROJECT_BINARY_DIR}/lib/" COPYONLY)
