# One function for each kind of target. Each takes a name, SOURCES and LIBRARIES.

# Adds every folder directly under `parent` that has a CMakeLists.txt.
function(gainsay_add_folders parent)
  file(GLOB lists CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${parent}/*/CMakeLists.txt")
  foreach(list IN LISTS lists)
    get_filename_component(folder "${list}" DIRECTORY)
    file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${folder}")
    add_subdirectory("${folder}" "${PROJECT_BINARY_DIR}/parts/${name}")
  endforeach()
endfunction()

function(gainsay_compile_as_c11 target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
  target_compile_definitions(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic)
endfunction()

function(gainsay_type_check target)
  target_compile_options(${target} PRIVATE -Wconversion -Wshadow -Wstrict-prototypes
    -Wmissing-prototypes $<$<BOOL:${GAINSAY_WERROR}>:-Werror>)
endfunction()

# Says why an optional part is not built. CI fails on any such line.
function(gainsay_skip part how)
  message(STATUS "gainsay: skipping ${part}: ${how}")
  file(APPEND "${PROJECT_BINARY_DIR}/skipped.txt" "skipped ${part}: ${how}\n")
endfunction()
file(WRITE "${PROJECT_BINARY_DIR}/skipped.txt" "")

# An installed library with a pkg-config file. `gainsay-sched` is exported as gainsay::sched.
function(gainsay_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESCRIPTION;PC_REQUIRES;PC_CFLAGS;PC_LIBS"
    "SOURCES;LIBRARIES")
  string(REGEX REPLACE "^gainsay-" "" short ${name})
  add_library(${name} ${arg_SOURCES})
  add_library(gainsay::${short} ALIAS ${name})
  gainsay_compile_as_c11(${name})
  gainsay_type_check(${name})
  target_link_libraries(${name} PUBLIC ${arg_LIBRARIES})
  target_include_directories(${name}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${short} C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  install(TARGETS ${name} EXPORT gainsay)

  file(RELATIVE_PATH up "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
  string(REGEX REPLACE "/$" "" up "${up}")
  configure_file(${PROJECT_SOURCE_DIR}/cmake/library.pc.in ${PROJECT_BINARY_DIR}/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# The target `<folder>-<name>`, built as build/<folder>/<name>.
function(gainsay_program folder name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${folder}-${name} ${arg_SOURCES})
  gainsay_compile_as_c11(${folder}-${name})
  target_link_libraries(${folder}-${name} PRIVATE ${arg_LIBRARIES} gainsay)
  set_target_properties(${folder}-${name} PROPERTIES OUTPUT_NAME ${name}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
endfunction()

function(gainsay_tool name)
  gainsay_program(bin ${name} ${ARGN})
  gainsay_type_check(bin-${name})
  install(TARGETS bin-${name})
endfunction()

function(gainsay_example name)
  gainsay_program(examples ${name} ${ARGN})
endfunction()

# `make bench` runs every program named bench_* in build/bench.
function(gainsay_bench name)
  gainsay_program(bench ${name} ${ARGN})
endfunction()

# A cmocka program that CTest runs. It may include private headers.
function(gainsay_test name)
  gainsay_program(tests ${name} ${ARGN})
  target_link_libraries(tests-${name} PRIVATE test-support)
  add_test(NAME ${name} COMMAND tests-${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()
