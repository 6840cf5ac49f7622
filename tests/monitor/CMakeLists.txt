gainsay_test(monitor SOURCES monitor.c letters.c)
gainsay_test(monitor_custom SOURCES custom.c letters.c)
gainsay_test(monitor_random SOURCES random.c formula.c)

# The linker can count only the calls of a static library.
if(NOT BUILD_SHARED_LIBS)
  gainsay_test(monitor_memory SOURCES memory.c letters.c
    LIBRARIES -Wl,--wrap=calloc,--wrap=reallocarray)
endif()
