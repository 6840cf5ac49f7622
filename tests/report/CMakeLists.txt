if(TARGET bin-gainsay)
  gainsay_test(merge SOURCES merge.c)
endif()
