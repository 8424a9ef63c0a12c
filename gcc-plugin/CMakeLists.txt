# A plugin serves one release of GCC for one target, and takes GCC's code from the compiler that
# loads it. GCC names a plugin's options after its file, so each has a folder of its own.
set(CALLSPAN_GCC_COMPILERS gcc CACHE STRING
    "The GCCs to build the plugin for, by name or path, as gcc-12;gcc-11;aarch64-linux-gnu-gcc")

file(GLOB sources CONFIGURE_DEPENDS *.cc)
set(built_plugins "")
set(built_compilers "")
foreach(compiler IN LISTS CALLSPAN_GCC_COMPILERS)
  execute_process(COMMAND "${compiler}" -print-file-name=plugin OUTPUT_VARIABLE folder
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND "${compiler}" -dumpfullversion OUTPUT_VARIABLE version
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND "${compiler}" -dumpmachine OUTPUT_VARIABLE machine
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT EXISTS "${folder}/include/gcc-plugin.h" OR version VERSION_LESS 11
     OR NOT machine MATCHES "^(x86_64|aarch64)-.*linux")
    message(WARNING "The plugin for ${compiler} is left out. It needs GCC 11 or later for Linux on "
            "x86-64 or AArch64, with its plugin headers (Debian: gcc-N-plugin-dev).")
    continue()
  endif()

  set(name gcc-${version}-${machine})
  set(target callspan-${name})
  if(TARGET ${target})
    continue()
  endif()
  add_library(${target} MODULE ${sources})
  target_include_directories(${target} SYSTEM PRIVATE "${folder}/include")
  target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
  target_link_libraries(${target} PRIVATE callspan_settings callspan_policy)
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME callspan
                        CXX_VISIBILITY_PRESET hidden
                        LIBRARY_OUTPUT_DIRECTORY "${CALLSPAN_LIB_DIR}/${name}")
  callspan_compile_together(${target})
  if(built_plugins)
    # clang-tidy would otherwise check the same sources once for each compiler.
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  add_dependencies(callspan_plugin ${target})
  list(APPEND built_plugins ${name})
  list(APPEND built_compilers "${compiler}")
endforeach()
set(CALLSPAN_GCC_PLUGINS "${built_plugins}" PARENT_SCOPE)
set(CALLSPAN_GCC_PLUGIN_COMPILERS "${built_compilers}" PARENT_SCOPE)
