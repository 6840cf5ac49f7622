gainsay_example(store SOURCES main.c replica.c)
