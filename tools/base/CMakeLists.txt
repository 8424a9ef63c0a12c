find_package(RapidJSON REQUIRED)

callspan_folder_library(callspan_base absl::flat_hash_map absl::flat_hash_set absl::function_ref
                        absl::status absl::statusor absl::str_format absl::strings absl::time)
target_include_directories(callspan_base SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})
if(CALLSPAN_SANITIZE)
  target_link_options(callspan_base INTERFACE -fsanitize=${CALLSPAN_SANITIZE})
  # RapidJSON 1.1 adds to a null pointer to find that its stack is empty.
  set_source_files_properties(json_writer.cc text.cc PROPERTIES
                              COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
endif()
