# Other programs read the reports. These tests are apart, so that the host tests need no browser.
option(CUCONFORM_TOOL_TESTS "Test the reports with Chromium, promtool and xmllint" OFF)
if(NOT CUCONFORM_TOOL_TESTS)
  return()
endif()

find_program(CHROMIUM NAMES chromium chromium-browser REQUIRED)
find_program(PROMTOOL promtool REQUIRED)
find_program(XMLLINT xmllint REQUIRED)

add_executable(tool_tests readers_test.cpp ../support/records.cpp ../support/report_samples.cpp
                          ../support/scratch.cpp)
target_link_libraries(tool_tests PRIVATE cuconform_report_compare GTest::gmock
                                         GTest::gtest_main)
target_compile_definitions(tool_tests PRIVATE
  CUCONFORM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CUCONFORM_BUILD_DIR="${PROJECT_BINARY_DIR}"
  CHROMIUM="${CHROMIUM}" PROMTOOL="${PROMTOOL}" XMLLINT="${XMLLINT}")
target_compile_options(tool_tests PRIVATE -O0)
gtest_discover_tests(tool_tests TEST_PREFIX tools. DISCOVERY_TIMEOUT 60
                     PROPERTIES LABELS tools TIMEOUT 300)
