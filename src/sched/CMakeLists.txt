include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ stdio.h GAINSAY_HAVE_GLIBC)
if(NOT GAINSAY_HAVE_GLIBC)
  gainsay_skip(gainsay-sched "it stands in for the threading calls of glibc")
  return()
endif()

set(data ${CMAKE_INSTALL_DATADIR}/gainsay)
install(FILES gcc.specs instrumented.h DESTINATION ${data})

# The flags of pkg-config must suit both compilers, and may share a command with linking, where
# -fsanitize=thread would bring in the real runtime. -Wp hides that flag from the driver. gcc reads
# the specs, which drop what only clang knows; clang ignores them.
set(common -fno-builtin -fno-lto -U_FORTIFY_SOURCE)
set(clang_only -mllvm -tsan-instrument-read-before-write)
string(JOIN " " cflags "-specs=\${prefix}/${data}/gcc.specs" -Qunused-arguments
  -Wp,-fsanitize=thread ${clang_only} ${common} "-include\${prefix}/${data}/instrumented.h")

# A test may call nothing in the library by name, so the linker has to be asked for it.
set(anchor -Wl,--undefined=gsy_scheduler_linked)

# Always static: its stand-ins must come before those of every shared library.
set(BUILD_SHARED_LIBS OFF)
file(GLOB sources CONFIGURE_DEPENDS *.c)
gainsay_library(gainsay-sched SOURCES ${sources} LIBRARIES gainsay
  DESCRIPTION "A controlled thread scheduler for gainsay"
  PC_REQUIRES gainsay PC_CFLAGS "${cflags}" PC_LIBS "${anchor}")

set(is_gcc $<OR:$<COMPILE_LANG_AND_ID:C,GNU>,$<COMPILE_LANG_AND_ID:CXX,GNU>>)
set(is_clang $<OR:$<COMPILE_LANG_AND_ID:C,Clang>,$<COMPILE_LANG_AND_ID:CXX,Clang>>)
string(JOIN " " clang_only ${clang_only})
target_compile_options(gainsay-sched INTERFACE -fno-sanitize=address -fsanitize=thread ${common}
  $<${is_gcc}:-Wno-tsan> "$<${is_clang}:SHELL:${clang_only}>"
  $<BUILD_INTERFACE:-include${CMAKE_CURRENT_SOURCE_DIR}/instrumented.h>
  $<INSTALL_INTERFACE:-include$<INSTALL_PREFIX>/${data}/instrumented.h>)
target_link_options(gainsay-sched INTERFACE ${anchor})
