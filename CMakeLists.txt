cmake_minimum_required(VERSION 3.21)
project(ConvergentUnroll VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Unroll pragmas for GPU loops with convergent operations")

list(PREPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(SelectLLVM)
include(ProjectTargets)
include(Plugins)

add_subdirectory(lib)
get_property(plugins GLOBAL PROPERTY CONVERGENT_UNROLL_PLUGINS)
include(ClangConfig)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(tools)
  add_subdirectory(test)
  include(Install)
else()
  # A project that embeds this one gets the plugins and the target to link.
  include(UsageTarget)
  convergent_unroll_add_usage_target("${PROJECT_BINARY_DIR}" ${LLVM_VERSION_MAJOR} ${plugins})
  convergent_unroll_warn_without_clang(${LLVM_VERSION_MAJOR})
  # With Ninja, only the link waits for a library. Compiles wait for a custom target.
  add_custom_target(ConvergentUnrollPlugins)
  add_dependencies(ConvergentUnrollPlugins ${plugins})
  add_dependencies(ConvergentUnroll::ConvergentUnroll ConvergentUnrollPlugins)
endif()
