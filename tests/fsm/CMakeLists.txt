gainsay_test(fsm_building SOURCES building.c)

gainsay_program(tests fsm_subjects SOURCES subjects.c)
gainsay_test(fsm_walking SOURCES walking.c)
add_dependencies(tests-fsm_walking tests-fsm_subjects)

if(TARGET examples-sqlite_statements)
  gainsay_test(fsm_example SOURCES example.c)
  add_dependencies(tests-fsm_example examples-sqlite_statements)
endif()
