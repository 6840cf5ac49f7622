if(NOT TARGET gainsay-sched)
  return()
endif()

# The scheduler calls back into the harness, which therefore must not be instrumented.
add_library(sched-harness OBJECT harness.c)
gainsay_compile_as_c11(sched-harness)
target_link_libraries(sched-harness PUBLIC test-support)

foreach(suite primitives lifecycle virtual_time strategies)
  gainsay_test(sched_${suite} SOURCES ${suite}.c LIBRARIES sched-harness gainsay-sched)
endforeach()
