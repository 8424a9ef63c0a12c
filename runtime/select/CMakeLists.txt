# The demangler is one member of the compiler's own libstdc++.a. Its entry point is renamed and all
# else made local, so that it cannot clash with a program's copy.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.a
                OUTPUT_VARIABLE libstdcxx OUTPUT_STRIP_TRAILING_WHITESPACE)
set(demangler "${CMAKE_CURRENT_BINARY_DIR}/cp-demangle.o")
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/extracted")
execute_process(COMMAND "${CMAKE_AR}" x "${libstdcxx}" cp-demangle.o
                WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/extracted" COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${CMAKE_OBJCOPY}" --localize-symbol=__cxa_demangle
                        --redefine-sym __gcclibcxx_demangle_callback=__callspan_demangle cp-demangle.o
                WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/extracted" COMMAND_ERROR_IS_FATAL ANY)
file(COPY_FILE "${CMAKE_CURRENT_BINARY_DIR}/extracted/cp-demangle.o" "${demangler}" ONLY_IF_DIFFERENT)
set(CALLSPAN_DEMANGLER_OBJECT "${demangler}" PARENT_SCOPE)

callspan_folder_library(callspan_select)
target_sources(callspan_select PRIVATE "${demangler}")
target_compile_options(callspan_select PRIVATE -O2 -fno-exceptions -fno-rtti)
set_target_properties(callspan_select PROPERTIES POSITION_INDEPENDENT_CODE ON)
