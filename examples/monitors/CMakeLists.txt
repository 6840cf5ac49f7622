gainsay_example(custom_monitor SOURCES custom_monitor.c)
gainsay_example(deadline SOURCES deadline.c)
