include(../support/python_tests.cmake)
find_program(CHROMIUM NAMES chromium chromium-browser google-chrome REQUIRED)

add_python_test(inspect/colour test_colour.py)
add_python_test(inspect/report test_report.py)
add_python_test(inspect/stats test_stats.py)
set_property(TEST inspect/report APPEND PROPERTY ENVIRONMENT CHROMIUM=${CHROMIUM})
