callspan_folder_test(builds_test)
target_compile_definitions(builds_test PRIVATE CALLSPAN_CMAKE="${CMAKE_COMMAND}")
