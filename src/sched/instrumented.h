/* The compile flags of gainsay-sched put this before every file. It sends that file's calls to
 * libc's commonest memory functions, and the calls that the compiler adds, through the scheduler.
 * It declares nothing. Define GSY_KEEP_LIBC_CALLS for a file that defines one of them. */
#if !defined(__ASSEMBLER__) && !defined(GSY_KEEP_LIBC_CALLS)
__asm__(".set memcpy, __tsan_memcpy\n"
        ".set memmove, __tsan_memmove\n"
        ".set memset, __tsan_memset\n"
        ".set malloc, gsy_scheduled_malloc\n"
        ".set calloc, gsy_scheduled_calloc\n"
        ".set realloc, gsy_scheduled_realloc\n"
        ".set free, gsy_scheduled_free\n"
        ".set memcmp, gsy_scheduled_memcmp\n"
        ".set strlen, gsy_scheduled_strlen\n"
        ".set strcmp, gsy_scheduled_strcmp\n"
        ".set strcpy, gsy_scheduled_strcpy");
#endif
