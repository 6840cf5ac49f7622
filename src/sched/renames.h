/* Sends a file's calls to libc's commonest memory functions, and the calls that the compiler adds,
 * through the scheduler. */
#if !defined(GSY_RENAMES_H) && !defined(__ASSEMBLER__) && !defined(GSY_KEEP_LIBC_CALLS)
#define GSY_RENAMES_H
#pragma GCC system_header

/* The assembler renames every call in one object file. The pragma renames a declaration: it goes
 * with a module's inline functions, and the optimiser no longer knows the function. */
#define GSY_PRAGMA_(text) _Pragma(#text)
#define GSY_RENAME_CALLS_(from, to) __asm__(".set " #from ", " #to);
#define GSY_RENAME_ALL_(from, to) GSY_PRAGMA_(redefine_extname from to) GSY_RENAME_CALLS_(from, to)
#ifdef GSY_MAY_BE_MODULE_
#define GSY_RENAME_ GSY_RENAME_ALL_
#else
#define GSY_RENAME_ GSY_RENAME_CALLS_
#endif

GSY_RENAME_(memcpy, __tsan_memcpy)
GSY_RENAME_(memmove, __tsan_memmove)
GSY_RENAME_(memset, __tsan_memset)
GSY_RENAME_(malloc, gsy_scheduled_malloc)
GSY_RENAME_(calloc, gsy_scheduled_calloc)
GSY_RENAME_(realloc, gsy_scheduled_realloc)
GSY_RENAME_(free, gsy_scheduled_free)
GSY_RENAME_(memcmp, gsy_scheduled_memcmp)
GSY_RENAME_CALLS_(memchr, gsy_scheduled_memchr)
GSY_RENAME_(strlen, gsy_scheduled_strlen)
GSY_RENAME_(strcmp, gsy_scheduled_strcmp)
GSY_RENAME_(strcpy, gsy_scheduled_strcpy)

/* Both compilers expand a fortified call after they have added their hooks. */
#ifdef __cplusplus
#define GSY_EXTERN_ extern "C" __attribute__((__nothrow__, __visibility__("default")))
#else
#define GSY_EXTERN_ extern __attribute__((__nothrow__, __visibility__("default")))
#endif
#define GSY_CHECKED_(type, name, parameters)            \
    GSY_RENAME_ALL_(__##name##_chk, gsy_checked_##name) \
    GSY_EXTERN_ type gsy_checked_##name parameters;
#define GSY_SIZE_ __SIZE_TYPE__

GSY_CHECKED_(void *, memcpy, (void *, const void *, GSY_SIZE_, GSY_SIZE_))
GSY_CHECKED_(void *, memmove, (void *, const void *, GSY_SIZE_, GSY_SIZE_))
GSY_CHECKED_(void *, mempcpy, (void *, const void *, GSY_SIZE_, GSY_SIZE_))
GSY_CHECKED_(void *, memset, (void *, int, GSY_SIZE_, GSY_SIZE_))
GSY_CHECKED_(void, explicit_bzero, (void *, GSY_SIZE_, GSY_SIZE_))
GSY_CHECKED_(char *, strcpy, (char *, const char *, GSY_SIZE_))
GSY_CHECKED_(char *, stpcpy, (char *, const char *, GSY_SIZE_))
GSY_CHECKED_(char *, strcat, (char *, const char *, GSY_SIZE_))
GSY_CHECKED_(char *, strncpy, (char *, const char *, GSY_SIZE_, GSY_SIZE_))
GSY_CHECKED_(char *, stpncpy, (char *, const char *, GSY_SIZE_, GSY_SIZE_))
GSY_CHECKED_(char *, strncat, (char *, const char *, GSY_SIZE_, GSY_SIZE_))

/* NOLINTBEGIN(bugprone-reserved-identifier): the compilers' names */
#define __builtin___memcpy_chk(...) gsy_checked_memcpy(__VA_ARGS__)
#define __builtin___memmove_chk(...) gsy_checked_memmove(__VA_ARGS__)
#define __builtin___mempcpy_chk(...) gsy_checked_mempcpy(__VA_ARGS__)
#define __builtin___memset_chk(...) gsy_checked_memset(__VA_ARGS__)
#define __builtin___strcpy_chk(...) gsy_checked_strcpy(__VA_ARGS__)
#define __builtin___stpcpy_chk(...) gsy_checked_stpcpy(__VA_ARGS__)
#define __builtin___strcat_chk(...) gsy_checked_strcat(__VA_ARGS__)
#define __builtin___strncpy_chk(...) gsy_checked_strncpy(__VA_ARGS__)
#define __builtin___stpncpy_chk(...) gsy_checked_stpncpy(__VA_ARGS__)
#define __builtin___strncat_chk(...) gsy_checked_strncat(__VA_ARGS__)

/* gcc does the same to these, with which libstdc++ copies. */
#ifndef __clang__
GSY_EXTERN_ void *gsy_move_(void *, const void *, GSY_SIZE_) __asm__("__tsan_memmove");
GSY_EXTERN_ void *gsy_fill_(void *, int, GSY_SIZE_) __asm__("__tsan_memset");
#define __builtin_memcpy(...) gsy_move_(__VA_ARGS__)
#define __builtin_memmove(...) gsy_move_(__VA_ARGS__)
#define __builtin_memset(...) gsy_fill_(__VA_ARGS__)
#endif
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
