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
gainsay_fuzzer(inputs SOURCES inputs.c ../formats/subjects.c)
gainsay_fuzzer(instructions SOURCES instructions.c)
gainsay_fuzzer(known SOURCES known.c)
gainsay_fuzzer(output SOURCES output.c)
gainsay_fuzzer(profiles SOURCES profiles.c LIBRARIES smt)
gainsay_fuzzer(replies SOURCES ../smt/reply_fuzzer.c LIBRARIES smt)
gainsay_fuzzer(scenarios SOURCES scenarios.c ../formats/subjects.c)
gainsay_fuzzer(symbols SOURCES symbols.c)
gainsay_fuzzer(syntaxes SOURCES syntaxes.c)
gainsay_fuzzer(texts SOURCES texts.c)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  gainsay_fuzzer(debugger SOURCES debugger.c)
  gainsay_fuzzer(nodes SOURCES nodes.c)
  # It reaches none of the functions that need a traced process.
  target_link_options(fuzz-nodes PRIVATE -no-pie -Wl,--unresolved-symbols=ignore-in-object-files)
endif()

# Each input starts clingo, which is slow, so this is built only when it is named.
if(TARGET gainsay-clingo)
  gainsay_program(fuzz clingo SOURCES clingo.c LIBRARIES gainsay-clingo -fsanitize=fuzzer)
  target_include_directories(fuzz-clingo PRIVATE ${PROJECT_SOURCE_DIR}/src)
endif()

# Its inputs damage this library.
enable_language(CXX)
add_library(fuzz-debugged SHARED ../trace/subjects.cpp ../trace/library.c)
target_include_directories(fuzz-debugged PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(fuzz-debugged PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-std=gnu++17>)
target_compile_options(fuzz-debugged PRIVATE -O1 -fno-sanitize=all
  $<IF:$<COMPILE_LANGUAGE:C>,-gdwarf-4,-gdwarf-5>)
gainsay_fuzzer(debug_information SOURCES debug_information.c)
target_compile_definitions(fuzz-debug_information PRIVATE DEBUGGED="$<TARGET_FILE:fuzz-debugged>")
add_dependencies(fuzz-debug_information fuzz-debugged)

file(GLOB tool CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/gainsay/*.c)
gainsay_fuzzer(reports SOURCES reports.c ${tool} LIBRARIES gainsay-tool-parts)
target_compile_definitions(fuzz-reports PRIVATE main=tool_main)
