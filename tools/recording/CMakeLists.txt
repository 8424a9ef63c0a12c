find_package(zstd REQUIRED)

callspan_folder_library(callspan_recording callspan_base zstd::libzstd_shared)
