gainsay_test(history-agreement SOURCES agreement.c)
gainsay_test(history-api SOURCES api.c)
