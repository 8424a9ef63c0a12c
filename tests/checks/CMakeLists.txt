callspan_folder_test(checks_test)
target_compile_definitions(checks_test PRIVATE CALLSPAN_NM="${CMAKE_NM}")
