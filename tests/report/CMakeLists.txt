gainsay_program(tests report_subjects SOURCES subjects.c)
if(TARGET bin-gainsay)
  gainsay_test(merge SOURCES merge.c)
  gainsay_test(formats SOURCES formats.c)
  target_compile_definitions(tests-formats PRIVATE COMPILE="${CMAKE_C_COMPILER} ${CMAKE_C_FLAGS}"
    LIBRARY="$<TARGET_LINKER_FILE:gainsay> -Wl,-rpath,$<TARGET_FILE_DIR:gainsay>")
endif()
