# Most tests here only run programs, so they share one executable. A folder whose tests link other code
# has a CMakeLists.txt, and with it an executable of its own.
file(GLOB tests CONFIGURE_DEPENDS */*_test.cc)
set(shared_tests "")
foreach(test IN LISTS tests)
  cmake_path(GET test PARENT_PATH folder)
  if(NOT EXISTS "${folder}/CMakeLists.txt" AND NOT test MATCHES "_unit_test\\.cc$")
    list(APPEND shared_tests "${test}")
  endif()
endforeach()
callspan_test(runtime_test "${shared_tests}")

# Unit tests call the runtime's own objects, all but those that stand in for the C library.
add_library(callspan_runtime_parts STATIC
            "$<FILTER:$<TARGET_OBJECTS:callspan_runtime_objects>,EXCLUDE,/(entry/|os/string_functions)>")
set_target_properties(callspan_runtime_parts PROPERTIES LINKER_LANGUAGE CXX)
# runtime/joined.ld would define these. No code here is taken for the runtime's own.
target_link_options(callspan_runtime_parts INTERFACE
  LINKER:--defsym=callspan_code_start=_start,--defsym=callspan_code_end=_start)
file(GLOB unit_tests CONFIGURE_DEPENDS */*_unit_test.cc)
callspan_test(runtime_unit_test "${unit_tests}" callspan_runtime_parts)

callspan_add_test_folders("${CMAKE_CURRENT_SOURCE_DIR}")
