include(../support/python_tests.cmake)

foreach(test small_modules large_modules each_pass_alone passes_in_any_order text_round_trip
             evaluator_agrees_with_lavapipe)
  add_python_test(random/${test} test_random.py RandomModules.test_${test})
endforeach()
add_python_test(random/invariance test_invariance.py)
