callspan_folder_test(unwind_test callspan_runtime_parts)

# Frame pointers must not be what makes the unwinder work.
target_compile_options(unwind_test PRIVATE -fomit-frame-pointer)
