option(CALLSPAN_TEST_AARCH64 "Also run hazard programs on AArch64, under qemu-user" OFF)
if(NOT CALLSPAN_PLUGIN_VERSIONS)
  return()
endif()

callspan_folder_test(programs_test callspan_load)
list(JOIN CALLSPAN_PLUGIN_VERSIONS "," versions)
set(definitions CALLSPAN_CLANG_VERSIONS=${versions}
                CALLSPAN_HOST_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")

if(CALLSPAN_TEST_AARCH64)
  include(ExternalProject)
  ExternalProject_Add(aarch64_runtime
    SOURCE_DIR "${PROJECT_SOURCE_DIR}"
    BINARY_DIR "${PROJECT_BINARY_DIR}/aarch64"
    CMAKE_ARGS "-DCMAKE_TOOLCHAIN_FILE=${PROJECT_SOURCE_DIR}/cmake/aarch64-linux-gnu.cmake"
               -DCALLSPAN_BUILD_TOOLS=OFF -DCALLSPAN_BUILD_PLUGIN=OFF -DCALLSPAN_BUILD_TESTS=OFF
               -DCALLSPAN_WERROR=${CALLSPAN_WERROR}
    BUILD_COMMAND "${CMAKE_COMMAND}" --build . --target callspan_runtime
    BUILD_ALWAYS ON
    INSTALL_COMMAND "")
  list(APPEND definitions CALLSPAN_AARCH64_RUNTIME="${PROJECT_BINARY_DIR}/aarch64/lib/callspan")
endif()
set_source_files_properties(configurations.cc PROPERTIES COMPILE_DEFINITIONS "${definitions}")
