find_package(absl REQUIRED)

# Only the tools: the runtime cannot run under a sanitizer's instrumentation.
set(CALLSPAN_SANITIZE "" CACHE STRING "Sanitizers for the tools, as for -fsanitize=")
if(CALLSPAN_SANITIZE)
  add_compile_options(-fsanitize=${CALLSPAN_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
endif()

# Each folder defines the target callspan_<folder>, and the command links them all.
file(GLOB folder_lists RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM folder_lists REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_ITEM folders cli)
list(TRANSFORM folders PREPEND callspan_ OUTPUT_VARIABLE tool_libraries)
foreach(folder IN LISTS folders ITEMS cli)
  add_subdirectory(${folder})
endforeach()
