find_package(PkgConfig REQUIRED)
find_package(RapidJSON REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

callspan_folder_library(callspan_base absl::flat_hash_map absl::flat_hash_set absl::function_ref
                        absl::status absl::statusor absl::str_format absl::strings absl::time)
target_link_libraries(callspan_base PRIVATE callspan_options PkgConfig::utf8proc)
target_include_directories(callspan_base SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})
# Clang 19 blames each stable_sort for a deprecated call inside libstdc++ 12.
target_compile_options(callspan_base PUBLIC $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
if(CALLSPAN_SANITIZE)
  # Tests share Abseil's inline functions with the tools, and under ASan those poison unused slots.
  target_compile_options(callspan_base INTERFACE -fsanitize=${CALLSPAN_SANITIZE})
  target_link_options(callspan_base INTERFACE -fsanitize=${CALLSPAN_SANITIZE})
  # RapidJSON 1.1 adds to a null pointer to find that its stack is empty.
  set_source_files_properties(json_writer.cc PROPERTIES COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
endif()
