/* The compile flags of gainsay-sched put this before every file. Define GSY_KEEP_LIBC_CALLS for a
 * file that defines one of the functions that renames.h lists. */
#pragma GCC system_header

#define GSY_INSTRUMENTED_ 1

/* Nothing may come before a module's declaration, so there include/features.h does this later. */
#if defined(__cpp_modules) || (defined(__cplusplus) && __cplusplus > 201703L)
#define GSY_MAY_BE_MODULE_ 1
#else
#include "compares.h"
#include "renames.h"
#include "thunks.h"
#endif
