include(../support/python_tests.cmake)

foreach(test inputs round_trip optimised optimised_for_size text_round_trip)
  add_python_test(modules/${test} test_modules.py Modules.test_${test})
endforeach()
add_python_test(modules/modes test_modes.py)
