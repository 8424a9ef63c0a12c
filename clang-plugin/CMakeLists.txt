# A plugin serves one major version of LLVM, and takes LLVM's code from the Clang that loads it.
set(CALLSPAN_LLVM_VERSIONS 19 CACHE STRING "LLVM major versions to build the plugin for, as 14;19;22")

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_custom_target(callspan_plugin)
set(built_versions "")
foreach(version IN LISTS CALLSPAN_LLVM_VERSIONS)
  find_program(CALLSPAN_LLVM_CONFIG_${version} llvm-config-${version})
  set(headers "")
  if(CALLSPAN_LLVM_CONFIG_${version})
    execute_process(COMMAND "${CALLSPAN_LLVM_CONFIG_${version}}" --includedir
                    OUTPUT_VARIABLE headers OUTPUT_STRIP_TRAILING_WHITESPACE)
  endif()
  if(NOT EXISTS "${headers}/llvm/Passes/PassBuilder.h")
    message(WARNING "The headers of LLVM ${version} were not found, so the plugin for Clang "
            "${version} is left out. Install llvm-${version}-dev, or set "
            "CALLSPAN_LLVM_CONFIG_${version} to its llvm-config.")
    continue()
  endif()

  set(target callspan-clang-${version})
  add_library(${target} MODULE ${sources})
  target_include_directories(${target} SYSTEM PRIVATE "${headers}")
  target_compile_definitions(${target} PRIVATE CALLSPAN_VERSION="${PROJECT_VERSION}")
  target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
  target_link_libraries(${target} PRIVATE callspan_settings callspan_policy)
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(${target} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
                        LIBRARY_OUTPUT_DIRECTORY "${CALLSPAN_LIB_DIR}")
  callspan_compile_together(${target})
  if(built_versions)
    # clang-tidy would otherwise check the same sources once for each version.
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  add_dependencies(callspan_plugin ${target})
  list(APPEND built_versions ${version})
endforeach()
set(CALLSPAN_PLUGIN_VERSIONS "${built_versions}" PARENT_SCOPE)
