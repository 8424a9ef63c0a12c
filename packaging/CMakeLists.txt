# Completes the build tree as a prefix, and installs and packages it. The folder names are fixed,
# since the command finds its files relative to itself.
set(prefix "${PROJECT_BINARY_DIR}")

# Everything that a user's build needs.
add_custom_target(callspan_product)
get_directory_property(runtime_targets DIRECTORY ../runtime BUILDSYSTEM_TARGETS)
foreach(target IN LISTS runtime_targets ITEMS callspan callspan_plugin)
  if(TARGET ${target})
    add_dependencies(callspan_product ${target})
  endif()
endforeach()

if(CALLSPAN_BUILD_TOOLS)
  # For FetchContent and add_subdirectory: the names that find_package gives.
  add_executable(callspan::callspan ALIAS callspan)
  add_library(callspan_headers INTERFACE)
  target_include_directories(callspan_headers INTERFACE "${PROJECT_SOURCE_DIR}/runtime/include")
  add_library(callspan::headers ALIAS callspan_headers)
  include(callspan-instrument.cmake)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

install(DIRECTORY "${CALLSPAN_LIB_DIR}" DESTINATION lib)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/runtime/include/callspan" DESTINATION include)
install(FILES ../LICENSE ../NOTICE DESTINATION share/doc/callspan)

if(CALLSPAN_BUILD_TOOLS)
  install(TARGETS callspan RUNTIME DESTINATION bin)
  get_target_property(links callspan CALLSPAN_LINKS)
  install(PROGRAMS ${links} DESTINATION bin)
  install(DIRECTORY ../docs ../examples DESTINATION share/doc/callspan)
  install(FILES ../README.md ../CHANGELOG.md DESTINATION share/doc/callspan)
  install(FILES ../bench/README.md DESTINATION share/doc/callspan/bench)

  include(CMakePackageConfigHelpers)
  write_basic_package_version_file("${prefix}/lib/cmake/callspan/callspan-config-version.cmake"
                                   COMPATIBILITY SameMinorVersion)
  foreach(file callspan-config.cmake callspan-instrument.cmake)
    configure_file(${file} "${prefix}/lib/cmake/callspan/" COPYONLY)
  endforeach()
  install(DIRECTORY "${prefix}/lib/cmake" DESTINATION lib)

  # A plugin fits one compiler, so users get what they need to build it for theirs.
  set(plugin_sources share/callspan/plugin-sources)
  install(PROGRAMS callspan-add-plugin DESTINATION bin)
  install(DIRECTORY ../clang-plugin ../gcc-plugin ../plugin-policy DESTINATION ${plugin_sources}
          PATTERN CMakeLists.txt EXCLUDE)
  install(DIRECTORY ../runtime/abi ../runtime/format ../runtime/select
          DESTINATION ${plugin_sources}/runtime PATTERN CMakeLists.txt EXCLUDE)
  install(FILES ../runtime/os/hash.h DESTINATION ${plugin_sources}/runtime/os)
  install(DIRECTORY "${CALLSPAN_DEMANGLER_HEADERS}/llvm/Demangle"
          DESTINATION ${plugin_sources}/demangler/llvm)

  # These libraries are compiled into the command, so their licences travel with it.
  foreach(package libprotozero-dev llvm-19-dev rapidjson-dev)
    install(FILES /usr/share/doc/${package}/copyright RENAME ${package}.txt
            DESTINATION share/doc/callspan/licenses OPTIONAL)
  endforeach()
endif()

if(CALLSPAN_BUILD_TOOLS AND NOT CMAKE_CROSSCOMPILING)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(callspan_generate ${sources})
  target_link_libraries(callspan_generate PRIVATE callspan_cli)
  # The runtime that these files name is for this machine.
  set(gcc_plugins ${CALLSPAN_GCC_PLUGINS})
  list(FILTER gcc_plugins INCLUDE REGEX "-${CMAKE_SYSTEM_PROCESSOR}-")
  add_custom_command(OUTPUT "${prefix}/share/man/man1/callspan.1"
    COMMAND callspan_generate "${prefix}" ${PROJECT_VERSION} ${CALLSPAN_PLUGIN_VERSIONS}
            ${gcc_plugins}
    DEPENDS callspan_generate VERBATIM
    COMMENT "Generating the manual page, shell completion and flag files")
  add_custom_target(callspan_generated ALL DEPENDS "${prefix}/share/man/man1/callspan.1")
  install(DIRECTORY "${prefix}/lib/pkgconfig" DESTINATION lib)
  install(DIRECTORY "${prefix}/share/" DESTINATION share)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The callspan developers")
set(CPACK_PACKAGE_DESCRIPTION "Exact call counts, wall time and CPU time for each call path, with timelines,
sampling and line-by-line profiling.")
set(CPACK_PACKAGE_FILE_NAME "callspan-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Any one compiler is enough.
list(TRANSFORM CALLSPAN_PLUGIN_VERSIONS PREPEND clang- OUTPUT_VARIABLE compilers)
list(APPEND compilers g++)
list(JOIN compilers " | " CPACK_DEBIAN_PACKAGE_DEPENDS)
if(CALLSPAN_DEFAULT_CLANG IN_LIST CALLSPAN_PLUGIN_VERSIONS)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS clang-${CALLSPAN_DEFAULT_CLANG})
endif()
include(CPack)
