if(NOT TARGET gainsay-sched)
  return()
endif()
if(PKG_CONFIG_FOUND)
  pkg_check_modules(ck QUIET IMPORTED_TARGET ck)
endif()
if(NOT ck_FOUND)
  gainsay_skip("the Concurrency Kit example" "it needs libck-dev, which `make test` installs")
  return()
endif()

gainsay_example(concurrency_kit SOURCES concurrency_kit.c LIBRARIES gainsay-sched PkgConfig::ck)
# By default its atomics are inline assembly, which no instrumentation can see into.
target_compile_definitions(examples-concurrency_kit PRIVATE CK_USE_CC_BUILTINS=1)
