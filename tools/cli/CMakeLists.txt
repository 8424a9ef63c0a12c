file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
add_library(callspan_cli STATIC ${sources})
target_link_libraries(callspan_cli PUBLIC ${tool_libraries} PRIVATE callspan_options)
callspan_compile_together(callspan_cli)

add_executable(callspan main.cc)
target_link_libraries(callspan PRIVATE callspan_cli)
target_compile_definitions(callspan PRIVATE CALLSPAN_VERSION="${PROJECT_VERSION}")
set_target_properties(callspan PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CALLSPAN_BIN_DIR}")

# Build systems want a compiler that is one word, and CMake its companion tools under the same
# prefix; see tools/compile/tool_names.h.
set(llvm_tools clang clang++ llvm-ar llvm-ranlib clang-scan-deps)
set(tools cc c++ gcc g++ gfortran gcc-ar gcc-ranlib ${llvm_tools})
foreach(version IN LISTS CALLSPAN_PLUGIN_VERSIONS)
  list(TRANSFORM llvm_tools APPEND -${version} OUTPUT_VARIABLE numbered)
  list(APPEND tools ${numbered})
endforeach()
list(TRANSFORM tools PREPEND "${CALLSPAN_BIN_DIR}/callspan-" OUTPUT_VARIABLE links)
set_target_properties(callspan PROPERTIES CALLSPAN_LINKS "${links}")
foreach(link IN LISTS links)
  add_custom_command(TARGET callspan POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E create_symlink callspan "${link}" BYPRODUCTS "${link}")
endforeach()
