/* Every header of glibc includes this one first, after whatever the command line and the file
 * itself have defined. A fortified call becomes a builtin, which gcc expands where it has no
 * points. */
#pragma GCC system_header

#ifdef GSY_INSTRUMENTED_
#undef _FORTIFY_SOURCE
#include "../compares.h"
#include "../renames.h"
#include "../thunks.h"
#endif

#include_next <features.h>
