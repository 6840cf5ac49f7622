gainsay_program(tests challenges SOURCES challenges.c)
gainsay_program(tests kinds SOURCES kinds.c LIBRARIES m)
