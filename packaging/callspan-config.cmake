# Read by find_package(callspan), from lib/cmake/callspan under the prefix.
if(NOT TARGET callspan::callspan)
  get_filename_component(_callspan_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(_callspan_prefix "${_callspan_prefix}/../../.." ABSOLUTE)
  add_executable(callspan::callspan IMPORTED GLOBAL)
  set_target_properties(callspan::callspan PROPERTIES
                        IMPORTED_LOCATION "${_callspan_prefix}/bin/callspan")
  add_library(callspan::headers INTERFACE IMPORTED GLOBAL)
  target_include_directories(callspan::headers INTERFACE "${_callspan_prefix}/include")
  unset(_callspan_prefix)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/callspan-instrument.cmake")
