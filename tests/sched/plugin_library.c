/* A shared library without the flags, which the test program is not linked with. */
#include "plugin.h"

#include <stdlib.h>

// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes to it
void really_raise(int *flag) { __atomic_store_n(flag, 1, __ATOMIC_RELEASE); }
int really_is_raised(const int *flag) { return __atomic_load_n(flag, __ATOMIC_ACQUIRE); }
void never_raise(const int *flag) { (void)flag; }
int never_is_raised(const int *flag) { return !flag; }

static void release(void *block) { free(block); }
void (*const release_block)(void *block) = release;
