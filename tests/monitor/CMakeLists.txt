gainsay_test(monitor SOURCES monitor.c letters.c)
gainsay_test(monitor_custom SOURCES custom.c letters.c)
gainsay_test(monitor_random SOURCES random.c formula.c)

# The linker can count only the calls of a static library.
if(NOT BUILD_SHARED_LIBS)
  gainsay_test(monitor_memory SOURCES memory.c letters.c
    LIBRARIES -Wl,--wrap=calloc,--wrap=reallocarray)
endif()

gainsay_program(tests monitor_subjects SOURCES subjects.c)
gainsay_test(monitor_watch SOURCES watch.c)
add_dependencies(tests-monitor_watch tests-monitor_subjects)

if(GAINSAY_EXAMPLES)
  gainsay_test(monitor_examples SOURCES examples.c)
  add_dependencies(tests-monitor_examples examples-custom_monitor examples-deadline)
endif()
