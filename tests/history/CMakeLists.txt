gainsay_test(history-agreement SOURCES agreement.c)
gainsay_test(history-api SOURCES api.c)

if(TARGET gainsay-tool-parts)
  gainsay_test(history-models SOURCES models.c clients.c LIBRARIES gainsay-tool-parts)
  gainsay_test(history-readers SOURCES readers.c fuzz.c LIBRARIES gainsay-tool-parts)
  gainsay_test(history-tool SOURCES tool.c)
  add_dependencies(tests-history-tool bin-gainsay)
endif()
