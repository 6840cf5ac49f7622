gainsay_program(tests crashes SOURCES crashes.c)
gainsay_program(tests machines SOURCES machines.c)
gainsay_program(tests campaign_subjects SOURCES campaign_subjects.c)
gainsay_program(tests extremes SOURCES extremes.c)
gainsay_program(tests unsound SOURCES unsound.c LIBRARIES -fsanitize=address,undefined)
target_compile_options(tests-unsound PRIVATE -fsanitize=address,undefined
  -fsanitize-recover=undefined -fno-sanitize=object-size)

gainsay_test(isolation SOURCES isolation.c)
gainsay_test(sanitizers SOURCES sanitizers.c)
gainsay_test(semantics SOURCES semantics.c)
gainsay_test(hosted SOURCES hosted.c)
gainsay_test(limits SOURCES limits.c)
gainsay_test(campaigns SOURCES campaigns.c)
if(GAINSAY_EXAMPLES)
  gainsay_test(command SOURCES command.c)
endif()

# A shared library's calls cannot be wrapped.
if(NOT BUILD_SHARED_LIBS)
  set(calls fork calloc reallocarray strdup vasprintf open_memstream fopen memfd_create mmap scandir)
  list(TRANSFORM calls PREPEND -Wl,--wrap=)
  gainsay_program(tests starved SOURCES starved.c LIBRARIES ${calls})
  gainsay_program(tests meddlers SOURCES meddlers.c)
  gainsay_program(tests sanitized_meddlers SOURCES meddlers.c
    LIBRARIES -fsanitize=address,undefined)
  target_compile_options(tests-sanitized_meddlers PRIVATE -fsanitize=address,undefined
    -fsanitize-recover=undefined)
  gainsay_test(adversity SOURCES adversity.c)
endif()
