find_package(PkgConfig REQUIRED)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw>=0.188 libelf)

callspan_folder_library(callspan_live callspan_recording)
target_link_libraries(callspan_live PRIVATE PkgConfig::libdw)
