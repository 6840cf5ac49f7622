if(TARGET gainsay-clingo)
  gainsay_example(colouring SOURCES colouring.c LIBRARIES gainsay-clingo)
endif()
