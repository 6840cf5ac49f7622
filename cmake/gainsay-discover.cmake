# gainsay_discover_tests(target [PREFIX text] [WORKING_DIRECTORY folder]
#                        [ARGUMENTS argument...] [PROPERTIES name value...])
#
# Makes one CTest test of each name that the program prints for --list. It is asked whenever ctest
# runs, so tests that are declared by a macro or built at run time are found too.
function(gainsay_discover_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PREFIX;WORKING_DIRECTORY" "ARGUMENTS;PROPERTIES")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gainsay_discover_tests does not take: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED arg_WORKING_DIRECTORY)
    set(arg_WORKING_DIRECTORY ".")
  endif()
  get_filename_component(folder "${arg_WORKING_DIRECTORY}" ABSOLUTE
    BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  set(command "$<TARGET_FILE:${target}>")
  get_target_property(emulator ${target} CROSSCOMPILING_EMULATOR)
  if(emulator AND CMAKE_CROSSCOMPILING)
    set(command "${emulator};${command}")
  endif()
  set(script "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/gainsay-add-tests.cmake]==])
gainsay_add_tests(${target} [==[${command}]==] [==[${arg_PREFIX}]==] [==[${folder}]==]
  [==[${arg_ARGUMENTS}]==] [==[${arg_PROPERTIES}]==])\n")

  # One program may be discovered several times, with other arguments.
  string(MD5 digest "${script}")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${target}-tests-${digest}")
  get_property(several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(several)
    file(GENERATE OUTPUT "${stem}-$<LOWER_CASE:$<CONFIG>>.cmake" CONTENT "${script}")
    file(WRITE "${stem}.cmake" "if(NOT CTEST_CONFIGURATION_TYPE)
  message(FATAL_ERROR \"The tests of ${target} need a configuration: ctest -C NAME\")
endif()
string(TOLOWER \"\${CTEST_CONFIGURATION_TYPE}\" gainsay_configuration)
include(\"${stem}-\${gainsay_configuration}.cmake\")\n")
  else()
    file(GENERATE OUTPUT "${stem}.cmake" CONTENT "${script}")
  endif()
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${stem}.cmake")
endfunction()
