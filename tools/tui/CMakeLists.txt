set(CURSES_NEED_NCURSES ON)
set(CURSES_NEED_WIDE ON)
find_package(Curses REQUIRED)

callspan_folder_library(callspan_tui callspan_report callspan_load)
target_include_directories(callspan_tui SYSTEM PRIVATE ${CURSES_INCLUDE_DIRS})
target_link_libraries(callspan_tui PRIVATE ${CURSES_LIBRARIES})
