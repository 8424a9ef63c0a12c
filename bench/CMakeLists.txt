find_package(benchmark REQUIRED)

add_executable(decode_benchmark decode_benchmark.cc)
target_link_libraries(decode_benchmark PRIVATE callspan_load benchmark::benchmark)
set_target_properties(decode_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
