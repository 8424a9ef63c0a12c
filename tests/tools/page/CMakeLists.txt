callspan_folder_test(page_test callspan_page)

# The browser tests run in a copy of web/, so that npm writes nothing into the source tree.
if(CALLSPAN_BUILD_PAGE AND CALLSPAN_NODE AND CALLSPAN_NPM)
  set(web "${PROJECT_SOURCE_DIR}/web")
  set(work "${CMAKE_CURRENT_BINARY_DIR}/web")
  file(GLOB_RECURSE browser_tests RELATIVE "${web}" CONFIGURE_DEPENDS
       "${web}/src/*.ts" "${web}/tests/*")
  file(REMOVE_RECURSE "${work}/src" "${work}/tests")
  foreach(file .npmrc package.json package-lock.json playwright.config.ts tsconfig.json
               ${browser_tests})
    configure_file("${web}/${file}" "${work}/${file}" COPYONLY)
  endforeach()
  add_test(NAME Page.InstallsItsPackages WORKING_DIRECTORY "${work}"
           COMMAND "${CALLSPAN_NPM}" ci --prefer-offline --loglevel=error)
  add_test(NAME Page.WorksInBrowsers WORKING_DIRECTORY "${work}" COMMAND "${CALLSPAN_NPM}" test)
  set_tests_properties(Page.InstallsItsPackages PROPERTIES FIXTURES_SETUP page_packages)
  set_tests_properties(Page.WorksInBrowsers PROPERTIES
    FIXTURES_REQUIRED page_packages ENVIRONMENT "TESTED_CALLSPAN=$<TARGET_FILE:callspan>")
endif()
