find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw libelf)

callspan_folder_library(callspan_symbols callspan_base)
target_link_libraries(callspan_symbols PRIVATE PkgConfig::libdw ZLIB::ZLIB absl::flat_hash_map)
