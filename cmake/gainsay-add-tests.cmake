# The half of gainsay_discover_tests that runs inside ctest.
cmake_policy(VERSION 3.21)

function(gainsay_add_tests target command prefix folder arguments properties)
  execute_process(COMMAND ${command} ${arguments} --list WORKING_DIRECTORY "${folder}" TIMEOUT 60
    RESULT_VARIABLE status OUTPUT_VARIABLE names ERROR_QUIET)
  if(NOT status EQUAL 0 OR names STREQUAL "")
    # A program that is not built or cannot list its tests must not look like one that passed.
    add_test("${prefix}${target} --list" ${command} ${arguments} --list)
    set_tests_properties("${prefix}${target} --list" PROPERTIES WORKING_DIRECTORY "${folder}"
      FAIL_REGULAR_EXPRESSION ".*" TIMEOUT 60)
    return()
  endif()

  # Names may hold semicolons and brackets, so they are never put in a list.
  while(names MATCHES "^([^\n]*)\n(.*)$")
    set(name "${CMAKE_MATCH_1}")
    set(names "${CMAKE_MATCH_2}")
    string(REGEX REPLACE "([][*?\\])" "\\\\\\1" pattern "${name}")
    add_test("${prefix}${name}" ${command} ${arguments} -- "${pattern}")
    set_tests_properties("${prefix}${name}" PROPERTIES WORKING_DIRECTORY "${folder}" ${properties})
  endwhile()
endfunction()
