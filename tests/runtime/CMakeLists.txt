# Most tests here only run programs, so they share one executable. A folder whose tests link code of
# the runtime has a CMakeLists.txt, and with it an executable of its own.
file(GLOB tests CONFIGURE_DEPENDS */*_test.cc)
set(shared_tests "")
foreach(test IN LISTS tests)
  cmake_path(GET test PARENT_PATH folder)
  if(NOT EXISTS "${folder}/CMakeLists.txt")
    list(APPEND shared_tests "${test}")
  endif()
endforeach()
callspan_test(runtime_test "${shared_tests}")
callspan_add_test_folders("${CMAKE_CURRENT_SOURCE_DIR}")
