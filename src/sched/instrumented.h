/* The compile flags of gainsay-sched put this before every file. It sends that file's calls to
 * libc's commonest memory functions, and the calls that the compiler adds, through the scheduler.
 * It declares nothing. Define GSY_KEEP_STRING_FUNCTIONS for a file that defines one of them. */
#if !defined(__ASSEMBLER__) && !defined(GSY_KEEP_STRING_FUNCTIONS)
__asm__(".set memcpy, __tsan_memcpy\n"
        ".set memmove, __tsan_memmove\n"
        ".set memset, __tsan_memset\n"
        ".set memcmp, gsy_scheduled_memcmp\n"
        ".set strlen, gsy_scheduled_strlen\n"
        ".set strcmp, gsy_scheduled_strcmp\n"
        ".set strcpy, gsy_scheduled_strcpy");
#endif
