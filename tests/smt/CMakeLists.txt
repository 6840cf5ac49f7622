if(NOT TARGET bin-gainsay-smt)
  return()
endif()

gainsay_test(smt_replies SOURCES replies.c reply_fuzzer.c LIBRARIES smt)
gainsay_test(smt_profiles SOURCES profiles.c LIBRARIES smt)
gainsay_test(smt_terms SOURCES terms.c LIBRARIES smt)
foreach(suite oracles pipes)
  gainsay_test(smt_${suite} SOURCES ${suite}.c)
  add_dependencies(tests-smt_${suite} bin-gainsay-smt)
endforeach()

# The defects that this suite is given are those of one release.
if(z3_VERSION MATCHES "^4\\.8\\.12")
  gainsay_test(smt_findings SOURCES findings.c)
  gainsay_program(tests smt_pasted SOURCES pasted.c ${PROJECT_SOURCE_DIR}/tools/smt/main.c
    LIBRARIES smt)
  add_dependencies(tests-smt_findings bin-gainsay-smt tests-smt_pasted)
else()
  gainsay_skip("the test of Z3's known defects" "it needs Z3 4.8.12")
endif()
