find_package(RapidJSON REQUIRED)

add_library(callspan_test_support STATIC end_to_end.cc json.cc results.cc subprocess.cc temp_dir.cc)
target_link_libraries(callspan_test_support PUBLIC callspan_settings GTest::gtest)
target_include_directories(callspan_test_support SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})
set_source_files_properties(end_to_end.cc PROPERTIES COMPILE_DEFINITIONS
  "CALLSPAN_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";CALLSPAN_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

add_library(callspan_recording_builder STATIC recording_builder.cc)
target_link_libraries(callspan_recording_builder PUBLIC callspan_settings)

if(TARGET callspan_load)
  add_library(callspan_random_run STATIC random_run.cc)
  target_link_libraries(callspan_random_run
    PUBLIC callspan_load callspan_recording_builder callspan_test_support)
endif()
