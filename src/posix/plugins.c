/* Shared objects that are loaded while the program runs. A stand-in for dlopen would change whose
 * search path it uses. But each object's start-up code calls the profiler's hook below, if the
 * program exports one, once the object is relocated and before its constructors. */
#include "posix/scheduled.h"

const char gsy_plugins_linked;

/* The linker defines these. */
extern gsy_original gsy_originals_start[] __asm__("__start_gsy_originals");
extern gsy_original gsy_originals_end[] __asm__("__stop_gsy_originals");

static bool has_program_started;

__attribute__((constructor)) static void note_start_of_program(void) { has_program_started = true; }

/* A thread that is switched out in a constructor or a destructor keeps the loader's lock, so from
 * now on the engine must need no dlsym. */
static void look_up_ahead(void) {
    gsy_find_originals(gsy_originals_start, gsy_originals_end);
    gsy_hash_for_cpp("", 0, 0);
    gsy_index_imports();
}

/* It may lie where another did before. Weak, so that gprof's own can replace it. */
// NOLINTNEXTLINE(bugprone-reserved-identifier): the toolchain's
GSY_STAND_IN __attribute__((weak)) void __gmon_start__(void) {
    if (!has_program_started) return;
    int error = errno;
    gsy_in_engine++;
    gsy_forget_code();
    gsy_forget_allowed_addresses();
    gsy_follow_later_allocations();
    gsy_catch_plugin_calls(GSY_CALLER);
    look_up_ahead();
    gsy_in_engine--;
    errno = error;
}
