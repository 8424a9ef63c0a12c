# callspan_instrument(<target>... [FRONTEND pass|functions|xray] [INCLUDE <selector>...]
#                     [EXCLUDE <selector>...] [LINES [<selector>...]] [VALUES [<selector>...]])
#
# Adds probes to the targets' C and C++ sources, and the runtime to whatever links them. The flags
# come from `callspan flags`, through response files, since with FetchContent that command does not
# exist until the build runs.
include_guard(GLOBAL)
cmake_policy(VERSION 3.20...3.25)

# Makes `target` wait for a response file with the output of `callspan flags <FLAGS>`.
function(_callspan_flags_file target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "FLAGS;DEPENDS")
  set(file "${CMAKE_BINARY_DIR}/callspan-flags/${name}.rsp")
  if(NOT TARGET callspan_flags_${name})
    file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/callspan-flags")
    add_custom_command(OUTPUT "${file}" COMMAND callspan::callspan flags ${arg_FLAGS} "--out=${file}"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" DEPFILE "${file}.d"
                       DEPENDS "$<TARGET_FILE:callspan::callspan>" ${arg_DEPENDS} VERBATIM)
    add_custom_target(callspan_flags_${name} DEPENDS "${file}")
    if(TARGET callspan_product)
      add_dependencies(callspan_flags_${name} callspan_product)
    endif()
  endif()
  add_dependencies(${target} callspan_flags_${name})
endfunction()

# The flags of a link depend on its kind. A static library cannot know that, so the name of the file
# is worked out for the target that is linked. Those for `functions` serve every front end.
function(_callspan_link_runtime target compiler)
  set(link FLAGS "--callspan-compiler=${compiler}")
  _callspan_flags_file(${target} shared ${link} --link=shared --callspan-frontend=functions)
  _callspan_flags_file(${target} executable ${link} --link=executable --callspan-frontend=functions)
  set(is_executable "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
  set(name "$<IF:${is_executable},executable,shared>")
  set(option "$<BUILD_INTERFACE:@${CMAKE_BINARY_DIR}/callspan-flags/${name}.rsp>")

  get_target_property(type ${target} TYPE)
  if(type MATCHES "STATIC|OBJECT")
    target_link_options(${target} INTERFACE "${option}")
  else()
    target_link_options(${target} PRIVATE "${option}")
  endif()
endfunction()

function(callspan_instrument)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" FRONTEND "INCLUDE;EXCLUDE;LINES;VALUES")
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "callspan_instrument: name at least one target")
  endif()
  string(TOLOWER "${arg_FRONTEND}" frontend)
  set(options "")
  set(selector_files "")
  # Where the relative paths inside those files start.
  set(selector_base "")
  if(frontend)
    list(APPEND options "--callspan-frontend=${frontend}")
  endif()
  if("LINES" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    list(APPEND options --callspan-lines)
  endif()
  if("VALUES" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    list(APPEND options --callspan-values)
  endif()
  foreach(keyword INCLUDE EXCLUDE LINES VALUES)
    string(TOLOWER ${keyword} option)
    foreach(selector IN LISTS arg_${keyword})
      if(selector MATCHES "^@(.*)")
        get_filename_component(file "${CMAKE_MATCH_1}" ABSOLUTE)
        list(APPEND selector_files "${file}")
        set(selector_base "${CMAKE_CURRENT_SOURCE_DIR}")
        set(selector "@\"${file}\"")
      endif()
      list(APPEND options "--callspan-${option}=${selector}")
    endforeach()
  endforeach()

  foreach(target IN LISTS arg_UNPARSED_ARGUMENTS)
    foreach(language C CXX)
      if(NOT CMAKE_${language}_COMPILER_LOADED)
        continue()
      endif()
      set(compiler "${CMAKE_${language}_COMPILER}")
      # New options give a new name, and so a new command line, which recompiles the target.
      string(SHA1 name "${compiler};${options};${selector_base}")
      string(SUBSTRING ${name} 0 12 name)
      _callspan_flags_file(${target} ${name} FLAGS "--callspan-compiler=${compiler}" ${options}
                           DEPENDS ${selector_files})
      target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:${language}>:@${CMAKE_BINARY_DIR}/callspan-flags/${name}.rsp>")
    endforeach()
    _callspan_link_runtime(${target} "${compiler}")
  endforeach()
endfunction()
