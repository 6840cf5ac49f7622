if(NOT TARGET gainsay-posix OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()
gainsay_program(tests disk_images SOURCES images.c LIBRARIES gainsay-posix)
gainsay_program(tests disk_pages SOURCES pages.c LIBRARIES gainsay-posix)
gainsay_program(tests disk_results SOURCES results.c LIBRARIES gainsay-posix)
gainsay_program(tests disk_subjects SOURCES subjects.c LIBRARIES gainsay-posix)

enable_language(CXX)
add_library(disk-streams OBJECT streams.cpp)
gainsay_program(tests disk_ways SOURCES ways.c LIBRARIES gainsay-posix disk-streams)
gainsay_program(tests disk_ways_asan SOURCES ways.c
  LIBRARIES gainsay-posix disk-streams -fsanitize=address)
target_compile_options(tests-disk_ways_asan PRIVATE -fsanitize=address)
gainsay_program(tests disk_ways_scheduled SOURCES ways.c
  LIBRARIES gainsay-posix gainsay-sched disk-streams)
target_compile_definitions(tests-disk_ways_scheduled PRIVATE SCHEDULED)
gainsay_test(disk SOURCES disk.c)
gainsay_test(disk_spans SOURCES spans.c)

if(TARGET examples-disk_sqlite AND TARGET examples-disk_lmdb AND TARGET examples-disk_leveldb)
  gainsay_test(disk_examples SOURCES examples.c)
endif()
