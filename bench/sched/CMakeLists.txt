if(TARGET gainsay-sched)
  gainsay_bench(bench_sched SOURCES sched.c LIBRARIES gainsay-sched)
  target_include_directories(bench-bench_sched PRIVATE ${PROJECT_SOURCE_DIR}/src)
endif()
