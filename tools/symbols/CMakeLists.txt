find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw libelf)

callspan_folder_library(callspan_symbols callspan_base)
target_link_libraries(callspan_symbols PRIVATE PkgConfig::libdw ZLIB::ZLIB zstd::libzstd_shared
  absl::flat_hash_map)
