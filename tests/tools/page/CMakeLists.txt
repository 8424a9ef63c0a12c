callspan_folder_test(page_test callspan_page)

# The browser tests are beside the page's sources, where npm finds their packages.
if(CALLSPAN_BUILD_PAGE AND CALLSPAN_NODE AND CALLSPAN_NPM)
  set(page_dir "${PROJECT_SOURCE_DIR}/web")
  add_test(NAME Page.InstallsItsPackages WORKING_DIRECTORY "${page_dir}"
           COMMAND "${CALLSPAN_NPM}" ci --prefer-offline --loglevel=error)
  add_test(NAME Page.WorksInChromium WORKING_DIRECTORY "${page_dir}" COMMAND "${CALLSPAN_NPM}" test)
  set_tests_properties(Page.InstallsItsPackages PROPERTIES FIXTURES_SETUP page_packages)
  set_tests_properties(Page.WorksInChromium PROPERTIES
    FIXTURES_REQUIRED page_packages ENVIRONMENT "TESTED_CALLSPAN=$<TARGET_FILE:callspan>")
endif()
