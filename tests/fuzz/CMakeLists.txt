# scripts/fuzz sets this, with clang and the sanitizers.
if(NOT GAINSAY_FUZZ)
  return()
endif()

add_custom_target(fuzzers)
function(gainsay_fuzzer name)
  gainsay_program(fuzz ${name} ${ARGN} LIBRARIES -fsanitize=fuzzer)
  target_include_directories(fuzz-${name} PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
  add_dependencies(fuzzers fuzz-${name})
endfunction()

gainsay_fuzzer(cases SOURCES cases.c ../formats/subjects.c)
gainsay_fuzzer(flags SOURCES flags.c)
gainsay_fuzzer(histories SOURCES ../history/fuzz.c LIBRARIES gainsay-tool-parts)
gainsay_fuzzer(known SOURCES known.c)
gainsay_fuzzer(output SOURCES output.c)
gainsay_fuzzer(profiles SOURCES profiles.c LIBRARIES smt)
gainsay_fuzzer(replies SOURCES ../smt/reply_fuzzer.c LIBRARIES smt)
gainsay_fuzzer(scenarios SOURCES scenarios.c ../formats/subjects.c)

file(GLOB tool CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/gainsay/*.c)
gainsay_fuzzer(reports SOURCES reports.c ${tool} LIBRARIES gainsay-tool-parts)
target_compile_definitions(fuzz-reports PRIVATE main=tool_main)
