gainsay_example(safe SOURCES safe.c LIBRARIES gainsay-coverage)
gainsay_example(safe_unguided SOURCES safe.c)
