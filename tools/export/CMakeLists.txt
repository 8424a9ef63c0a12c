find_package(RapidJSON REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)

callspan_folder_library(callspan_export callspan_totals callspan_stream SQLite::SQLite3 ZLIB::ZLIB)
target_include_directories(callspan_export SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR}
                                                          ${RAPIDJSON_INCLUDE_DIRS})
