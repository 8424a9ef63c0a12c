find_package(GTest REQUIRED)
include(GoogleTest)

# Makes a list of sources one GoogleTest program that links the given libraries.
function(callspan_test name sources)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE callspan_test_support GTest::gtest_main ${ARGN})
  callspan_compile_together(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 900)
endfunction()

# The same for the sources of the current folder.
function(callspan_folder_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  callspan_test(${name} "${sources}" ${ARGN})
endfunction()

# Adds each subfolder that has a CMakeLists.txt, looking through those that have none.
function(callspan_add_test_folders parent)
  file(GLOB children CONFIGURE_DEPENDS "${parent}/*")
  foreach(child IN LISTS children)
    if(EXISTS "${child}/CMakeLists.txt")
      add_subdirectory("${child}")
    elseif(IS_DIRECTORY "${child}")
      callspan_add_test_folders("${child}")
    endif()
  endforeach()
endfunction()

callspan_add_test_folders("${CMAKE_CURRENT_SOURCE_DIR}")
