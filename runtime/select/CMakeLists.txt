# Only headers are taken from LLVM, and they serve any target CPU. Version 19 is the first that reads
# all of C++20's names.
file(GLOB llvm_folders /usr/lib/llvm-19/include /usr/lib/llvm-[2-9][0-9]/include)
find_path(CALLSPAN_DEMANGLER_HEADERS llvm/Demangle/ItaniumNodes.def HINTS ${llvm_folders}
          NO_CMAKE_FIND_ROOT_PATH DOC "The include folder of LLVM 19 or later")
if(NOT CALLSPAN_DEMANGLER_HEADERS)
  message(FATAL_ERROR "The headers of LLVM's demangler were not found. Install llvm-19-dev, or set "
          "CALLSPAN_DEMANGLER_HEADERS to the include folder of LLVM 19 or later.")
endif()

# The folder may be the host's /usr/include, which a cross compiler must not search.
set(demangler_folder "${CMAKE_CURRENT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${demangler_folder}/llvm")
file(CREATE_LINK "${CALLSPAN_DEMANGLER_HEADERS}/llvm/Demangle" "${demangler_folder}/llvm/Demangle"
     SYMBOLIC)
# LTO would lose the assembler aliases, and stack probes would touch all of a tree's memory.
set(demangler_options "-isystem${demangler_folder}" -fno-lto -fno-stack-clash-protection)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Else Clang refuses the C++ headers' unused functions on long double.
  list(APPEND demangler_options -mx87)
endif()
# These files are compiled here for the plugins and the tools, and in the parent for the runtime.
set_property(SOURCE demangle.cc printed_size.cc symbol_tree.cc DIRECTORY . .. APPEND PROPERTY
             COMPILE_OPTIONS ${demangler_options})

callspan_folder_library(callspan_select)
target_compile_options(callspan_select PRIVATE -O2 -fno-exceptions -fno-rtti)
set_target_properties(callspan_select PROPERTIES POSITION_INDEPENDENT_CODE ON)
