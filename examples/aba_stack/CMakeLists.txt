if(TARGET gainsay-sched)
  gainsay_example(aba_stack SOURCES stack_test.c stack.c LIBRARIES gainsay-sched)
  gainsay_example(aba_stack_fixed SOURCES stack_test.c counted_stack.c LIBRARIES gainsay-sched)
endif()
