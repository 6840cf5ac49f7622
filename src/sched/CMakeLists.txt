include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ stdio.h GAINSAY_HAVE_GLIBC)
if(NOT GAINSAY_HAVE_GLIBC)
  gainsay_skip(gainsay-sched "it stands in for the threading calls of glibc")
  return()
endif()

set(data ${CMAKE_INSTALL_DATADIR}/gainsay)
install(FILES clang.flags compares.h declared_renames.h exports.flags gcc.specs instrumented.h
  renames.h sanitize.flags thunks.h thunks.specs DESTINATION ${data})
install(DIRECTORY include DESTINATION ${data})

# The flags of pkg-config must suit both compilers, and may share a command with linking, where
# -fsanitize=thread would bring in the real runtime. So sanitize.flags hand it past clang's driver,
# and gcc.specs, which clang ignores, past gcc's; they also make gcc drop what is meant for clang.
# clang.flags stop clang from leaving out a read that a write follows, and accesses to a field of a
# local variable that other threads can reach. Volatile accesses get hooks of their own, for which
# gcc has a parameter from version 11.
# pkgconf quotes no space in an @file or -include that stands next to another, or next to a -Wp or
# a -pthread, so each has a plain flag on both sides.
set(installed "\${prefix}/${data}")
string(JOIN " " cflags -specs=${installed}/gcc.specs @${installed}/clang.flags -fno-builtin
  @${installed}/sanitize.flags -fno-lto -fno-jump-tables -include${installed}/instrumented.h -U_FORTIFY_SOURCE
  -I${installed}/include)

# Calls through pointers go by way of thunks.h. clang's flag for that is dropped by gcc's specs,
# whose empty last term keeps a blank before the next flag.
check_symbol_exists(__x86_64__ stdio.h GAINSAY_IS_X86_64)
if(GAINSAY_IS_X86_64)
  string(APPEND cflags " -specs=${installed}/thunks.specs -mretpoline-external-thunk")
endif()

# A test may call nothing in the library by name, so the linker has to be asked for it.
set(anchor -Wl,--undefined=gsy_scheduler_linked)

# Plugins call what exports.flags names. GNU ld before 2.35 can only export everything.
include(CheckLinkerFlag)
check_linker_flag(C -Wl,--export-dynamic-symbol=main GAINSAY_LINKER_CHOOSES_EXPORTS)
set(folder
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${data}>)
set(exports --export-dynamic)
set(installed_exports ${exports})
if(GAINSAY_LINKER_CHOOSES_EXPORTS)
  set(exports @${folder}/exports.flags)
  set(installed_exports @${installed}/exports.flags)
endif()

# Always static: its stand-ins must come before those of every shared library.
file(GLOB sources CONFIGURE_DEPENDS *.c ../posix/*.c)
list(FILTER sources EXCLUDE REGEX "/posix/(malloc|coverage|detour.*|disk.*)[.]c$")
gainsay_library(gainsay-sched STATIC SOURCES ${sources} LIBRARIES gainsay
  DESCRIPTION "A controlled thread scheduler for gainsay"
  PC_REQUIRES gainsay PC_CFLAGS "${cflags}" PC_LIBS "${anchor},${installed_exports}")

set(is_gcc $<OR:$<COMPILE_LANG_AND_ID:C,GNU>,$<COMPILE_LANG_AND_ID:CXX,GNU>>)
set(is_c_of_11 $<AND:$<COMPILE_LANG_AND_ID:C,GNU>,$<VERSION_GREATER_EQUAL:$<C_COMPILER_VERSION>,11>>)
set(is_cxx_of_11
  $<AND:$<COMPILE_LANG_AND_ID:CXX,GNU>,$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,11>>)
set(is_clang $<OR:$<COMPILE_LANG_AND_ID:C,Clang>,$<COMPILE_LANG_AND_ID:CXX,Clang>>)
target_compile_options(gainsay-sched INTERFACE -fno-sanitize=address -fsanitize=thread
  -fno-builtin -fno-lto -fno-jump-tables -U_FORTIFY_SOURCE
  $<${is_gcc}:-Wno-tsan>
  $<$<OR:${is_c_of_11},${is_cxx_of_11}>:--param=tsan-distinguish-volatile=1>
  $<${is_clang}:@${folder}/clang.flags> -include${folder}/instrumented.h -I${folder}/include)
if(GAINSAY_IS_X86_64)
  target_compile_options(gainsay-sched INTERFACE $<${is_gcc}:-specs=${folder}/thunks.specs>
    $<${is_clang}:-mretpoline-external-thunk>)
endif()
target_link_options(gainsay-sched INTERFACE ${anchor} -Wl,${exports})
