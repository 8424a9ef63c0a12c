add_library(callspan_read_everything STATIC read_everything.cc)
target_link_libraries(callspan_read_everything PUBLIC callspan_report)

if(CALLSPAN_SANITIZE MATCHES "fuzzer")
  add_executable(reader_fuzzer reader_fuzzer.cc)
  target_link_libraries(reader_fuzzer PRIVATE callspan_read_everything)
  target_link_options(reader_fuzzer PRIVATE -fsanitize=fuzzer)
  set_target_properties(reader_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endif()
