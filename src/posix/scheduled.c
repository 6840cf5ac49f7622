/* The linker takes a file from a library only for a name that the program lacks, yet every stand-in
 * is needed, if only by shared libraries. So the link flags of gainsay-sched ask for this file, and
 * it asks for the others. */
extern const char gsy_allocator_linked, gsy_attach_linked, gsy_accesses_linked, gsy_atomics_linked,
    gsy_c11_linked, gsy_locks_linked, gsy_memory_linked, gsy_threads_linked, gsy_time_linked,
    gsy_waits_linked, gsy_calls_linked, gsy_strings_linked, gsy_formats_linked, gsy_stdio_linked,
    gsy_files_linked, gsy_plugins_linked, gsy_indirect_calls_linked;

const char *const gsy_scheduler_linked[] = {
    &gsy_attach_linked,        &gsy_accesses_linked, &gsy_atomics_linked,   &gsy_c11_linked,
    &gsy_locks_linked,         &gsy_memory_linked,   &gsy_threads_linked,   &gsy_time_linked,
    &gsy_waits_linked,         &gsy_calls_linked,    &gsy_allocator_linked, &gsy_strings_linked,
    &gsy_formats_linked,       &gsy_stdio_linked,    &gsy_files_linked,     &gsy_plugins_linked,
    &gsy_indirect_calls_linked};
