callspan_folder_test(unwind_test)

# The unwinder is tested by itself. Frame pointers must not be what makes it work.
set(unwinder
    os/exclusion.cc os/memory.cc os/memory_reader.cc os/syscalls.cc os/text.cc modules/mappings.cc
    modules/module_list.cc process/process_state.cc
    unwind/dwarf_expression.cc unwind/frame_rules.cc unwind/machine_aarch64.cc
    unwind/machine_x86_64.cc unwind/rule_cache.cc unwind/stack_walk.cc unwind/thunk_area.S
    unwind/unwinder.cc
    os/vector_keeper_${CMAKE_SYSTEM_PROCESSOR}.cc)
list(TRANSFORM unwinder PREPEND "${PROJECT_SOURCE_DIR}/runtime/")
set_source_files_properties(${unwinder} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(unwind_test PRIVATE ${unwinder})
target_compile_options(unwind_test PRIVATE -fomit-frame-pointer)
