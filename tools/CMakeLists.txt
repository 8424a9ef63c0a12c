find_package(absl REQUIRED)

# Each folder defines the target callspan_<folder>, and the command links them all.
file(GLOB folder_lists RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM folder_lists REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_ITEM folders cli)
list(TRANSFORM folders PREPEND callspan_ OUTPUT_VARIABLE tool_libraries)
foreach(folder IN LISTS folders ITEMS cli)
  add_subdirectory(${folder})
endforeach()
