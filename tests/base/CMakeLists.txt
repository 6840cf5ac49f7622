gainsay_test(text SOURCES text.c)
