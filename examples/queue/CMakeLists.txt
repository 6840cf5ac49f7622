gainsay_example(queue SOURCES queue_test.c ring.c)
