if(NOT TARGET gainsay-sched)
  return()
endif()

# The scheduler calls back into the harness, which therefore must not be instrumented.
add_library(sched-harness OBJECT harness.c)
gainsay_compile_as_c11(sched-harness)
target_link_libraries(sched-harness PUBLIC test-support)

foreach(suite primitives lifecycle virtual_time strategies same_locks same_threads bad_calls
    same_descriptors same_signals futexes real_locks buffers files)
  gainsay_test(sched_${suite} SOURCES ${suite}.c LIBRARIES sched-harness gainsay-sched)
endforeach()

enable_language(CXX)
gainsay_program(tests sched_subjects SOURCES subjects.c LIBRARIES gainsay-sched)
gainsay_program(tests sched_subjects_cpp SOURCES subjects.cpp LIBRARIES gainsay-sched)
target_compile_features(tests-sched_subjects_cpp PRIVATE cxx_std_17)

# Links the library but is compiled without its flags, and calls nothing in it by name.
gainsay_program(tests sched_uninstrumented SOURCES uninstrumented.c LIBRARIES gainsay-sched)
set_source_files_properties(uninstrumented.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)

gainsay_program(tests sched_unscheduled SOURCES unscheduled.c LIBRARIES gainsay-sched)

gainsay_test(sched_whole_runs SOURCES whole_runs.c)
add_dependencies(tests-sched_whole_runs tests-sched_subjects tests-sched_subjects_cpp
  tests-sched_uninstrumented tests-sched_unscheduled)

gainsay_program(tests sched_carried_subjects SOURCES carried_subjects.c LIBRARIES gainsay-sched)
gainsay_test(sched_carried SOURCES carried.c)
add_dependencies(tests-sched_carried tests-sched_carried_subjects)

gainsay_test(sched_instructions SOURCES instructions.c)

add_library(sched-quiet-lock SHARED quiet_lock.c)
gainsay_compile_as_c11(sched-quiet-lock)
gainsay_program(tests sched_wait_subjects SOURCES wait_subjects.c
  LIBRARIES gainsay-sched sched-quiet-lock)
gainsay_test(sched_waits SOURCES waits.c)
add_dependencies(tests-sched_waits tests-sched_wait_subjects)

add_library(sched-plugin-library SHARED plugin_library.c)
gainsay_compile_as_c11(sched-plugin-library)
foreach(manner really never)
  add_library(sched-plugin-${manner} MODULE plugin.c)
  gainsay_compile_as_c11(sched-plugin-${manner})
  target_compile_options(sched-plugin-${manner} PRIVATE
    $<TARGET_PROPERTY:gainsay-sched,INTERFACE_COMPILE_OPTIONS>)
  target_compile_definitions(sched-plugin-${manner} PRIVATE
    RAISE=${manner}_raise IS_RAISED=${manner}_is_raised)
  target_link_libraries(sched-plugin-${manner} PRIVATE sched-plugin-library sched-quiet-lock)
endforeach()
gainsay_program(tests sched_plugin_subjects SOURCES plugin_subjects.c LIBRARIES gainsay-sched)
target_compile_definitions(tests-sched_plugin_subjects PRIVATE
  REAL_PLUGIN="$<TARGET_FILE:sched-plugin-really>" IDLE_PLUGIN="$<TARGET_FILE:sched-plugin-never>"
  PLAIN_PLUGIN="$<TARGET_FILE:sched-plugin-library>")
gainsay_test(sched_plugins SOURCES plugins.c)
add_dependencies(tests-sched_plugins tests-sched_plugin_subjects sched-plugin-really
  sched-plugin-never)

gainsay_program(tests sched_race_subjects SOURCES race_subjects.c race_library.c
  LIBRARIES gainsay-sched)
set_source_files_properties(race_library.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
gainsay_program(tests sched_race_subjects_cpp SOURCES race_subjects.cpp LIBRARIES gainsay-sched)
target_compile_features(tests-sched_race_subjects_cpp PRIVATE cxx_std_17)
target_compile_options(tests-sched_race_subjects PRIVATE -g)
target_compile_options(tests-sched_race_subjects_cpp PRIVATE -O0 -g)
gainsay_test(sched_races SOURCES races.c)
add_dependencies(tests-sched_races tests-sched_race_subjects tests-sched_race_subjects_cpp)

if(GAINSAY_IS_X86_64)
  gainsay_program(tests sched_callbacks SOURCES flags/callbacks.c LIBRARIES gainsay-sched)
  add_dependencies(tests-sched_races tests-sched_callbacks)
endif()

gainsay_test(sched_own_names SOURCES own_names.c own_functions.c
  LIBRARIES sched-harness gainsay-sched)

gainsay_program(tests sched_torn SOURCES flags/torn.c LIBRARIES gainsay-sched)
target_compile_options(tests-sched_torn PRIVATE -O2 -Wp,-D_FORTIFY_SOURCE=2)
gainsay_test(sched_hooks SOURCES hooks.c LIBRARIES sched-harness gainsay-sched)
add_dependencies(tests-sched_hooks tests-sched_torn)

# The same subjects with three allocators. A sanitizer's would be a fourth, and bears no other.
add_library(sched-heap-subjects OBJECT heap_subjects.cpp)
target_link_libraries(sched-heap-subjects PUBLIC gainsay-sched)
target_compile_features(sched-heap-subjects PRIVATE cxx_std_17)
add_library(sched-own-allocator OBJECT own_allocator.c)
target_compile_options(sched-own-allocator PRIVATE -fno-builtin -fno-sanitize=all)
set(subjects $<TARGET_OBJECTS:sched-heap-subjects>)
gainsay_program(tests sched_heap_subjects SOURCES ${subjects} LIBRARIES gainsay-sched)
gainsay_program(tests sched_heap_faults SOURCES ${subjects} LIBRARIES gainsay-sched gainsay-faults)
gainsay_program(tests sched_heap_own SOURCES ${subjects} $<TARGET_OBJECTS:sched-own-allocator>
  LIBRARIES gainsay-sched)
gainsay_program(tests sched_annotated_subjects SOURCES annotated_subjects.c LIBRARIES gainsay-sched)
gainsay_program(tests sched_weak SOURCES flags/weak.c LIBRARIES gainsay-sched)
gainsay_test(sched_lifetimes SOURCES lifetimes.c)
foreach(program heap_subjects heap_faults heap_own annotated_subjects weak)
  add_dependencies(tests-sched_lifetimes tests-sched_${program})
  target_link_options(tests-sched_${program} PRIVATE -Wl,--strip-debug) # for quicker reports
endforeach()

if(TARGET examples-aba_stack)
  gainsay_test(sched_examples SOURCES examples.c)
  add_dependencies(tests-sched_examples examples-aba_stack examples-aba_stack_fixed
    examples-chase_lev)
endif()
if(TARGET examples-mailbox)
  gainsay_test(sched_libuv SOURCES libuv.c)
  add_dependencies(tests-sched_libuv examples-mailbox examples-mailbox_fixed)
endif()
if(TARGET examples-concurrency_kit)
  add_test(NAME sched_concurrency_kit COMMAND examples-concurrency_kit --no-db --seed 1 --cases 5000)
endif()
