# What the plugins for Clang and GCC decide alike. It is linked into the compiler's process.
callspan_folder_library(callspan_policy callspan_select)
target_compile_options(callspan_policy PRIVATE -fno-exceptions -fno-rtti)
set_target_properties(callspan_policy PROPERTIES POSITION_INDEPENDENT_CODE ON)
