gainsay_bench(bench_monitor SOURCES monitor.c)
if(TARGET gainsay-clingo)
  gainsay_bench(bench_clingo SOURCES clingo.c LIBRARIES gainsay-clingo)
endif()
