find_package(zstd REQUIRED)

callspan_folder_library(callspan_recording callspan_base zstd::libzstd_shared)
# Every call of the tests' traces passes through these, so they are optimised in every preset.
set_source_files_properties(common_deltas.cc event_blocks.cc event_streams.cc
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)
