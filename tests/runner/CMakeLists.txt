gainsay_program(tests crashes SOURCES crashes.c)
gainsay_program(tests machines SOURCES machines.c)
gainsay_program(tests unsound SOURCES unsound.c LIBRARIES -fsanitize=address,undefined)
target_compile_options(tests-unsound PRIVATE -fsanitize=address,undefined
  -fsanitize-recover=undefined -fno-sanitize=object-size)

gainsay_test(isolation SOURCES isolation.c)
gainsay_test(sanitizers SOURCES sanitizers.c)
gainsay_test(semantics SOURCES semantics.c)
gainsay_test(hosted SOURCES hosted.c)
if(GAINSAY_EXAMPLES)
  gainsay_test(command SOURCES command.c)
endif()
