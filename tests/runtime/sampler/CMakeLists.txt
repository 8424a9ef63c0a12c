callspan_folder_test(sampler_test)

# The unwinder is also tested by itself. Frame pointers must not be what makes it work.
set(unwinder
    os/exclusion.cc os/memory.cc os/syscalls.cc os/text.cc unwind/code_modules.cc
    unwind/dwarf_expression.cc unwind/frame_rules.cc unwind/machine_aarch64.cc
    unwind/machine_x86_64.cc unwind/memory_reader.cc unwind/rule_cache.cc unwind/stack_walk.cc)
list(TRANSFORM unwinder PREPEND "${PROJECT_SOURCE_DIR}/runtime/")
target_sources(sampler_test PRIVATE ${unwinder})
target_compile_options(sampler_test PRIVATE -fomit-frame-pointer)
