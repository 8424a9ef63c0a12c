callspan_folder_test(allocations_test)
if(CALLSPAN_TEST_AARCH64)
  target_compile_definitions(allocations_test PRIVATE
                             CALLSPAN_AARCH64_RUNTIME="${PROJECT_BINARY_DIR}/aarch64/lib/callspan")
endif()
