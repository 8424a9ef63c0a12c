set(CALLSPAN_DEFAULT_CLANG 19 CACHE STRING "The Clang that the wrapper prefers, of those with a plugin")

callspan_folder_library(callspan_compile callspan_process callspan_select)
set_source_files_properties(toolchain.cc PROPERTIES COMPILE_DEFINITIONS
                            CALLSPAN_DEFAULT_CLANG=${CALLSPAN_DEFAULT_CLANG})
