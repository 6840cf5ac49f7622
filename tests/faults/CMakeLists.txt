if(NOT TARGET gainsay-faults)
  return()
endif()
gainsay_program(tests fault_subjects SOURCES subjects.c LIBRARIES gainsay-faults)
gainsay_program(tests fault_subjects_asan SOURCES subjects.c
  LIBRARIES gainsay-faults -fsanitize=address)
target_compile_options(tests-fault_subjects_asan PRIVATE -fsanitize=address)
gainsay_program(tests fault_threads SOURCES threads.c LIBRARIES gainsay-faults gainsay-sched)
gainsay_program(tests fault_threads_asan SOURCES threads.c
  LIBRARIES gainsay-faults gainsay-sched -fsanitize=address)
gainsay_test(faults SOURCES faults.c)

if(TARGET examples-sqlite_faults)
  gainsay_test(fault_examples SOURCES examples.c)
endif()
