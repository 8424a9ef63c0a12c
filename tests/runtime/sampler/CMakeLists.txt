callspan_folder_test(sampler_test)

# The unwinder is also tested by itself. Frame pointers must not be what makes it work.
set(unwinder
    os/exclusion.cc os/memory.cc os/syscalls.cc os/text.cc sampler/code_modules.cc
    sampler/dwarf_expression.cc sampler/frame_rules.cc sampler/machine_aarch64.cc
    sampler/machine_x86_64.cc sampler/memory_reader.cc sampler/rule_cache.cc sampler/stack_walk.cc)
list(TRANSFORM unwinder PREPEND "${PROJECT_SOURCE_DIR}/runtime/")
target_sources(sampler_test PRIVATE ${unwinder})
target_compile_options(sampler_test PRIVATE -fomit-frame-pointer)
