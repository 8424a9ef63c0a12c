# Settings that all targets share. The build tree has the layout of an installed prefix, so the
# command finds the runtime and the plugin in the same way in both.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CALLSPAN_BIN_DIR "${PROJECT_BINARY_DIR}/bin")
set(CALLSPAN_LIB_DIR "${PROJECT_BINARY_DIR}/lib/callspan")
set(CALLSPAN_INCLUDE_DIR "${PROJECT_BINARY_DIR}/include")

add_library(callspan_settings INTERFACE)
target_include_directories(callspan_settings INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(callspan_settings INTERFACE -Wall -Wextra
                       $<$<BOOL:${CALLSPAN_WERROR}>:-Werror>)

# Headers take most of the compiler's and the linter's time, so a target's sources are read as one.
# Their private names must therefore differ.
function(callspan_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # GCC takes each source for a header, in which a member of a private type would be a mistake.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endfunction()

# Makes the sources of the current folder one static library that links the given libraries.
function(callspan_folder_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC callspan_settings ${ARGN})
  callspan_compile_together(${name})
endfunction()
