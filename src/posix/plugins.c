/* Shared objects that are loaded while the program runs. A stand-in for dlopen would change whose
 * search path it uses. But each object's start-up code calls the profiler's hook below, if the
 * program exports one, once the object is relocated and before its constructors. */
#include "os/imports.h"
#include "posix/scheduled.h"

#include <dlfcn.h>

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

/* Under RTLD_DEEPBIND a plugin finds libc's functions before their stand-ins. */
static void bind_to_stand_in(const gsy_import *import, void *plugin) {
    if (import->module_bias != ((const gsy_module *)plugin)->bias || import->is_defined) return;
    const void *first = dlsym(RTLD_DEFAULT, import->name);
    const void *bound = *(const void *const *)import->slot; // NOLINT(performance-no-int-to-ptr)
    if (gsy_is_stand_in(first) && bound != first &&
        (import->is_call || bound == dlsym(RTLD_NEXT, import->name)))
        gsy_write_import(import->slot, import->is_sealed, (uintptr_t)first);
}

/* It may lie where another did before. Weak, so that gprof's own can replace it. */
// NOLINTNEXTLINE(bugprone-reserved-identifier): the toolchain's
GSY_STAND_IN __attribute__((weak)) void __gmon_start__(void) {
    if (!has_program_started) return;
    int error = errno;
    gsy_in_engine++;
    gsy_forget_code();
    gsy_forget_allowed_addresses();
    gsy_module plugin;
    if (gsy_find_module((uintptr_t)GSY_CALLER, NULL, &plugin)) {
        gsy_visit_imports(bind_to_stand_in, &plugin);
        gsy_catch_plugin_calls(&plugin);
    }
    gsy_follow_later_allocations();
    look_up_ahead();
    gsy_in_engine--;
    errno = error;
}
