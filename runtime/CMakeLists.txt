add_subdirectory(select)
add_subdirectory(options)

# The runtime is a guest: no C++ library, no vector registers (hooks run between a function and its
# arguments), and nothing that the flags of the surrounding build would add, such as a sanitizer.
add_library(callspan_guest INTERFACE)
target_link_libraries(callspan_guest INTERFACE callspan_settings)
target_compile_options(callspan_guest INTERFACE
  -O2 -g0 -fPIC -fvisibility=hidden -fno-exceptions -fno-sanitize=all -fno-lto -fno-stack-protector
  -U_FORTIFY_SOURCE -ftls-model=initial-exec -fasynchronous-unwind-tables
  $<$<NOT:$<BOOL:$<TARGET_PROPERTY:CALLSPAN_MAY_USE_VECTORS>>>:-mgeneral-regs-only>
  $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wthread-safety>
  $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti -fno-threadsafe-statics>)
# A program keeps its marking for IBT, shadow stacks or BTI only if every object in it has that too.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(other_architecture x86_64)
  target_compile_options(callspan_guest INTERFACE -mno-outline-atomics -mbranch-protection=standard)
else()
  set(other_architecture aarch64)
  # A lazy PLT would take KiB of the program's stack. On AArch64, GCC's -fno-plt sends the runtime's
  # own calls through the GOT too, and in the joined object they reach the wrong functions.
  target_compile_options(callspan_guest INTERFACE -fcf-protection=full -fno-plt)
  # Intel's Skylake runs a jump slowly if it crosses 32 bytes. GCC leaves that to its assembler.
  foreach(language CXX ASM)
    target_compile_options(callspan_guest INTERFACE
      $<$<COMPILE_LANG_AND_ID:${language},GNU>:-Wa,-mbranches-within-32B-boundaries>
      $<$<COMPILE_LANG_AND_ID:${language},Clang>:-mbranches-within-32B-boundaries>)
  endforeach()
endif()

function(callspan_guest_objects name)
  list(FILTER ARGN EXCLUDE REGEX "_hosted\\.cc$|_${other_architecture}\\.(cc|S)$")
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE callspan_guest)
endfunction()

file(GLOB_RECURSE sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.cc *.S)
list(FILTER sources EXCLUDE REGEX "^(entry|preload|stub)/")
callspan_guest_objects(callspan_runtime_objects ${sources} entry/runtime_table.cc
                       entry/interception.cc entry/thread_tasks.cc)
callspan_guest_objects(callspan_linked_objects entry/linked_runtime.cc)
callspan_guest_objects(callspan_shared_objects entry/shared_runtime.cc entry/thread_starts.cc)
callspan_guest_objects(callspan_preload_objects preload/foreign_libc.cc os/sve_aarch64.S)
callspan_guest_objects(callspan_module_objects stub/module.cc stub/sled_stubs_x86_64.S)
callspan_guest_objects(callspan_api_objects stub/api.cc)
# The API is reached by ordinary calls, and under Clang <stdlib.h> needs the floating-point registers.
set_target_properties(callspan_api_objects PROPERTIES CALLSPAN_MAY_USE_VECTORS ON)
callspan_guest_objects(callspan_preinit_objects stub/preinit.cc)
callspan_guest_objects(callspan_inert_objects stub/inert.cc)
set_source_files_properties(os/string_functions.cc PROPERTIES COMPILE_OPTIONS -ffreestanding)

# Joins object libraries into one object, in which only symbols that match KEEP stay global.
function(callspan_joined_object output)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OBJECTS;KEEP")
  list(TRANSFORM arg_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  list(TRANSFORM arg_KEEP PREPEND --keep-global-symbol=)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_LINKER}" -r --force-group-allocation -T "${CMAKE_CURRENT_SOURCE_DIR}/joined.ld"
            -o "${output}" ${objects}
    # Inline variables are "unique" symbols, which can be made local only once they are weak.
    COMMAND "${CMAKE_OBJCOPY}" --wildcard "--weaken-symbol=_Z*" "${output}"
    COMMAND "${CMAKE_OBJCOPY}" --wildcard ${arg_KEEP} "${output}"
    DEPENDS ${arg_OBJECTS} ${objects} joined.ld
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

file(MAKE_DIRECTORY "${CALLSPAN_LIB_DIR}")
set(shared_object "${CMAKE_CURRENT_BINARY_DIR}/shared_runtime.o")
set(module_object "${CMAKE_CURRENT_BINARY_DIR}/module.o")
callspan_joined_object("${CALLSPAN_LIB_DIR}/callspan_runtime.o" KEEP "__callspan_nothing"
  OBJECTS callspan_runtime_objects callspan_linked_objects)
callspan_joined_object("${shared_object}" KEEP pthread_create __gmon_start__
  OBJECTS callspan_runtime_objects callspan_shared_objects)
callspan_joined_object("${CALLSPAN_LIB_DIR}/callspan_preinit.o" KEEP "__callspan_nothing"
  OBJECTS callspan_preinit_objects)
callspan_joined_object("${CALLSPAN_LIB_DIR}/callspan_inert.o" KEEP "__*" OBJECTS callspan_inert_objects)
# One member, so that whatever pulls in the module gets the API too, wherever the archive stands.
callspan_joined_object("${module_object}" KEEP "__callspan_*" "callspan_*"
  OBJECTS callspan_module_objects callspan_api_objects)

# Any C library must be able to load it: see preload/foreign_libc.cc. Linking with libc itself would
# add symbol versions. libdl and libpthread bring libc in, and hold part of it before glibc 2.34.
set(loadable_object "${CMAKE_CURRENT_BINARY_DIR}/loadable_runtime.o")
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/preload/exports.map")
add_custom_command(OUTPUT "${CALLSPAN_LIB_DIR}/libcallspan.so"
  COMMAND "${CMAKE_C_COMPILER}" -r -nostdlib -o "${loadable_object}" "${shared_object}" -lc_nonshared
  COMMAND "${CMAKE_OBJCOPY}" --wildcard "--weaken-symbol=!_GLOBAL_OFFSET_TABLE_" "--weaken-symbol=*"
          --rename-section .init_array=callspan_constructors "${loadable_object}"
  COMMAND "${CMAKE_C_COMPILER}" -shared -nodefaultlibs -o "${CALLSPAN_LIB_DIR}/libcallspan.so"
          "${loadable_object}" $<TARGET_OBJECTS:callspan_preload_objects>
          "-Wl,--version-script=${exports}"
          -Wl,-soname,libcallspan.so,--build-id,-z,nodelete,-z,now,--no-as-needed
          -l:libdl.so.2 -l:libpthread.so.0
  DEPENDS "${shared_object}" "${exports}" callspan_preload_objects
          $<TARGET_OBJECTS:callspan_preload_objects>
  COMMAND_EXPAND_LISTS VERBATIM)

# A linker takes the first member that defines a symbol, so personality_all.cc must be last.
add_library(callspan_stub STATIC "${module_object}" stub/function_hooks.cc
            stub/personality_c.cc stub/personality_cxx.cc stub/personality_passing.cc
            stub/personality_all.cc)
target_link_libraries(callspan_stub PRIVATE callspan_guest)
set_target_properties(callspan_stub PROPERTIES LINKER_LANGUAGE C
                      ARCHIVE_OUTPUT_DIRECTORY "${CALLSPAN_LIB_DIR}")

configure_file(include/callspan/callspan.h "${CALLSPAN_INCLUDE_DIR}/callspan/callspan.h" COPYONLY)
add_custom_target(callspan_runtime ALL DEPENDS callspan_stub "${CALLSPAN_LIB_DIR}/libcallspan.so"
  "${CALLSPAN_LIB_DIR}/callspan_runtime.o" "${CALLSPAN_LIB_DIR}/callspan_preinit.o"
  "${CALLSPAN_LIB_DIR}/callspan_inert.o")
