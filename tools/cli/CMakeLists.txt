find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
add_library(callspan_cli STATIC ${sources})
target_link_libraries(callspan_cli PUBLIC ${tool_libraries} PRIVATE callspan_options CLI11::CLI11)

add_executable(callspan main.cc)
target_link_libraries(callspan PRIVATE callspan_cli)
target_compile_definitions(callspan PRIVATE CALLSPAN_VERSION="${PROJECT_VERSION}")
set_target_properties(callspan PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CALLSPAN_BIN_DIR}")

# Build systems want a compiler that is one word.
foreach(verb cc c++)
  add_custom_command(TARGET callspan POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E create_symlink callspan "${CALLSPAN_BIN_DIR}/callspan-${verb}"
    BYPRODUCTS "${CALLSPAN_BIN_DIR}/callspan-${verb}")
endforeach()
