option(CALLSPAN_BUILD_PAGE "Build the page of `callspan html`, which takes Node.js and npm" ON)
find_program(CALLSPAN_NODE node)
find_program(CALLSPAN_NPM npm)

if(CALLSPAN_BUILD_PAGE AND CALLSPAN_NODE AND CALLSPAN_NPM)
  set(shell "${CMAKE_CURRENT_BINARY_DIR}/page.html")
  # The bundle is made in the build tree, with only the packages that go into it.
  set(web "${PROJECT_SOURCE_DIR}/web")
  set(work "${CMAKE_CURRENT_BINARY_DIR}/bundle")
  foreach(file .npmrc package.json package-lock.json tsconfig.json bundle.js)
    configure_file("${web}/${file}" "${work}/${file}" COPYONLY)
  endforeach()
  add_custom_command(OUTPUT "${work}/installed"
    COMMAND "${CALLSPAN_NPM}" ci --omit=dev --prefer-offline --loglevel=error
    COMMAND "${CMAKE_COMMAND}" -E touch installed
    DEPENDS "${work}/package-lock.json"
    WORKING_DIRECTORY "${work}"
    COMMENT "Installing the page's npm packages (-DCALLSPAN_BUILD_PAGE=OFF builds without them)"
    VERBATIM)
  file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS "${web}/src/*")
  add_custom_command(OUTPUT "${shell}"
    COMMAND "${CMAKE_COMMAND}" -E rm -rf src
    COMMAND "${CMAKE_COMMAND}" -E copy_directory "${web}/src" src
    COMMAND "${CALLSPAN_NODE}" bundle.js "${shell}"
    DEPENDS "${work}/installed" "${work}/bundle.js" ${page_sources}
    WORKING_DIRECTORY "${work}"
    COMMENT "Bundling the page"
    VERBATIM)
else()
  message(NOTICE "`callspan html` is left out: it needs Node.js, npm and CALLSPAN_BUILD_PAGE=ON")
  set(shell "${CMAKE_CURRENT_BINARY_DIR}/no-page.html")
  file(TOUCH "${shell}")
endif()

find_package(ZLIB REQUIRED)
callspan_folder_library(callspan_page callspan_report callspan_totals callspan_calls callspan_diff
                        callspan_symbols)
target_link_libraries(callspan_page PRIVATE ZLIB::ZLIB absl::flat_hash_map absl::time)
set_source_files_properties(shell.cc PROPERTIES
  OBJECT_DEPENDS "${shell}" COMPILE_DEFINITIONS "CALLSPAN_PAGE_SHELL=\"${shell}\"")
