add_subdirectory(select)
add_subdirectory(options)
