# What is installed and packaged. Every path carries the LLVM major, so builds
# for several can share a prefix, and `home` is laid out like the build tree.

include(CMakePackageConfigHelpers)

set(name convergent-unroll-${LLVM_VERSION_MAJOR})
set(home lib/${name})
set(package lib/cmake/ConvergentUnroll-${LLVM_VERSION_MAJOR})
set(staging "${PROJECT_BINARY_DIR}/package")
set(programs unroll-nvcc unroll-report unroll-tune)

# Otherwise CMake pads the build's RUNPATH with an empty entry, which is the current directory.
if(NOT CONVERGENT_UNROLL_SANITIZE)
  set_target_properties(${plugins} ${programs} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
endif()

install(TARGETS ${plugins} DESTINATION ${home}/lib)
install(FILES cmake/ConvergentUnrollInputs.h DESTINATION ${home}/lib)
install(FILES "${PROJECT_BINARY_DIR}/convergent-unroll.cfg"
  "${PROJECT_BINARY_DIR}/convergent-unroll-auto.cfg" DESTINATION ${home})
install(DIRECTORY docs/ DESTINATION share/doc/${name} PATTERN build EXCLUDE)

install(TARGETS ${programs} DESTINATION ${home}/bin)
file(MAKE_DIRECTORY "${staging}")
foreach(program IN LISTS programs)
  foreach(link ${program} ${program}-${LLVM_VERSION_MAJOR})
    file(CREATE_LINK ../${home}/bin/${program} "${staging}/${link}" SYMBOLIC)
  endforeach()
  install(FILES "${staging}/${program}-${LLVM_VERSION_MAJOR}" DESTINATION bin)
  # The only shared paths: the last install wins them.
  install(FILES "${staging}/${program}" DESTINATION bin COMPONENT Unversioned)
endforeach()

configure_package_config_file(cmake/ConvergentUnrollConfig.cmake.in
  "${staging}/ConvergentUnrollConfig.cmake"
  INSTALL_DESTINATION ${package} PATH_VARS home)
configure_file(cmake/ConvergentUnrollConfigVersion.cmake.in
  "${staging}/ConvergentUnrollConfigVersion.cmake" @ONLY)
write_basic_package_version_file("${staging}/ReleaseVersion.cmake"
  COMPATIBILITY SameMinorVersion)
install(FILES
  "${staging}/ConvergentUnrollConfig.cmake"
  "${staging}/ConvergentUnrollConfigVersion.cmake"
  "${staging}/ReleaseVersion.cmake"
  cmake/CompilerMajor.cmake
  cmake/NvccLauncher.cmake
  cmake/UsageTarget.cmake
  DESTINATION ${package})

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME ${name})
set(CPACK_PACKAGE_CONTACT "The ConvergentUnroll project")
set(CPACK_PACKAGE_DESCRIPTION
  "Plugins for clang ${LLVM_VERSION_MAJOR}, and tools that explain loops, tune them, and bring them to nvcc builds.")
set(CPACK_STRIP_FILES ON)

# Two Debian packages may not own one path, so update-alternatives makes those links.
list(JOIN programs " " program_words)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL Unspecified)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
foreach(script postinst prerm)
  configure_file(cmake/debian/${script}.in "${staging}/${script}" @ONLY)
  list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${staging}/${script}")
endforeach()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-${LLVM_VERSION_MAJOR}, clang-tools-${LLVM_VERSION_MAJOR}, libllvm${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS bear)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The tuner's library needs NVIDIA's driver, which a build machine may lack.
if(TARGET unroll-tune-replay)
  file(CREATE_LINK "${CUDA_cuda_driver_LIBRARY}" "${staging}/libcuda.so.1" SYMBOLIC)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${staging}")
endif()
include(CPack)
