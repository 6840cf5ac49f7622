/* printf, scanf and their kin. */
#undef _FORTIFY_SOURCE
#include "posix/renamed.h"

#include "os/os.h"
#include "sched/descriptors.h"

#include <dlfcn.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

const char gsy_formats_linked;

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's names */
int __vfprintf_chk(FILE *stream, int level, const char *format, va_list list);
int __vsprintf_chk(char *to, int level, size_t room, const char *format, va_list list);
int __vsnprintf_chk(char *to, size_t size, int level, size_t room, const char *format,
                    va_list list);
int __isoc99_vsscanf(const char *text, const char *format, va_list list);
int __isoc99_vfscanf(FILE *stream, const char *format, va_list list);
int __isoc23_vsscanf(const char *text, const char *format, va_list list);
int __isoc23_vfscanf(FILE *stream, const char *format, va_list list);

/* ---- A variadic function is carried out by the form that takes a list. If the program has its
 * own, the call must get there with its arguments untouched, which takes a jump. */

#ifdef __x86_64__
/* clang links AddressSanitizer's into the program. */
static bool is_programs_function(gsy_any_function function, const char *interceptor) {
    gsy_module module;
    return function && gsy_find_module((uintptr_t)function, NULL, &module) &&
           !gsy_is_runtime_module(&module) &&
           !(__asan_report_error &&
             (uintptr_t)dlsym(RTLD_DEFAULT, interceptor) == (uintptr_t)function);
}

#define ENTRY_OF(name) gsy_variadic_##name
#define ROUTE(name)                                                                 \
    extern void gsy_linked_##name(void) __asm__(#name) __attribute__((weak));       \
    __attribute__((used, visibility("hidden"))) gsy_any_function gsy_route_##name = \
        (gsy_any_function)ENTRY_OF(name);                                           \
    __attribute__((constructor(101))) static void choose_route_##name(void) {       \
        if (is_programs_function(gsy_linked_##name, "__interceptor_" #name))        \
            gsy_route_##name = gsy_linked_##name;                                   \
    }                                                                               \
    __asm__(".pushsection gsy_stand_ins, \"ax\", @progbits\n"                       \
            ".globl gsy_scheduled_" #name "\n"                                      \
            ".type gsy_scheduled_" #name ", @function\n"                            \
            "gsy_scheduled_" #name ": endbr64; jmp *gsy_route_" #name "(%rip)\n"    \
            ".size gsy_scheduled_" #name ", . - gsy_scheduled_" #name "\n"          \
            ".popsection");
#else
#define ENTRY_OF(name) gsy_scheduled_##name
#define ROUTE(name)
#endif

/* `call` takes the variable arguments as `list`. The rest is as for GSY_RENAMED. */
#define VARIADIC(name, parameters, call, before, after) \
    GSY_STAND_IN int ENTRY_OF(name) parameters {        \
        gsy_caller by = GSY_THIS_CALLER;                \
        va_list list, kept;                             \
        va_start(list, format);                         \
        va_copy(kept, list);                            \
        if (by.self) before;                            \
        int result = call;                              \
        if (by.self) after;                             \
        va_end(kept);                                   \
        va_end(list);                                   \
        return result;                                  \
    }                                                   \
    ROUTE(name)
#define LISTED(name, parameters, call, before, after)  \
    GSY_STAND_IN int gsy_scheduled_##name parameters { \
        gsy_caller by = GSY_THIS_CALLER;               \
        va_list kept;                                  \
        va_copy(kept, list);                           \
        if (by.self) before;                           \
        int result = call;                             \
        if (by.self) after;                            \
        va_end(kept);                                  \
        return result;                                 \
    }

/* ---- Printing to memory */

static void will_print(gsy_caller by, const void *to, size_t size, const char *format,
                       va_list list) {
    gsy_access_printed(by, format, list, true);
    gsy_will_write(by, to, size);
}

#define TO_BUFFER(FORM, name, parameters, call, size)                          \
    FORM(name, parameters, call, will_print(by, to, (size) > 0, format, kept), \
         gsy_writes(by, to, result < 0 ? 0 : GSY_MIN((size_t)result + 1, size)))
#define TO_NEW_BUFFER(FORM, name, parameters)           \
    FORM(name, parameters, vasprintf(to, format, list), \
         will_print(by, to, sizeof *to, format, kept),  \
         gsy_writes_new(by, result < 0 ? NULL : *to, (size_t)result + 1))

TO_BUFFER(VARIADIC, sprintf, (char *to, const char *format, ...), vsprintf(to, format, list),
          SIZE_MAX)
TO_BUFFER(LISTED, vsprintf, (char *to, const char *format, va_list list),
          vsprintf(to, format, list), SIZE_MAX)
TO_BUFFER(VARIADIC, snprintf, (char *to, size_t size, const char *format, ...),
          vsnprintf(to, size, format, list), size)
TO_BUFFER(LISTED, vsnprintf, (char *to, size_t size, const char *format, va_list list),
          vsnprintf(to, size, format, list), size)
TO_BUFFER(VARIADIC, __sprintf_chk, (char *to, int level, size_t room, const char *format, ...),
          __vsprintf_chk(to, level, room, format, list), room)
TO_BUFFER(LISTED, __vsprintf_chk,
          (char *to, int level, size_t room, const char *format, va_list list),
          __vsprintf_chk(to, level, room, format, list), room)
TO_BUFFER(VARIADIC, __snprintf_chk,
          (char *to, size_t size, int level, size_t room, const char *format, ...),
          __vsnprintf_chk(to, size, level, room, format, list), size)
TO_BUFFER(LISTED, __vsnprintf_chk,
          (char *to, size_t size, int level, size_t room, const char *format, va_list list),
          __vsnprintf_chk(to, size, level, room, format, list), size)
TO_NEW_BUFFER(VARIADIC, asprintf, (char **to, const char *format, ...))
TO_NEW_BUFFER(LISTED, vasprintf, (char **to, const char *format, va_list list))

/* ---- Printing to a stream or a descriptor */

#define TO_STREAM(FORM, name, parameters, call, stream)                           \
    FORM(name, parameters, call,                                                  \
         (gsy_begin_stream_call(by, GSY_CALL_NAME(name), stream, GSY_STREAM_OUT), \
          gsy_access_printed(by, format, kept, false)),                           \
         gsy_end_stream_call(by, stream, GSY_STREAM_OUT))

TO_STREAM(VARIADIC, printf, (const char *format, ...), vfprintf(stdout, format, list), stdout)
TO_STREAM(LISTED, vprintf, (const char *format, va_list list), vprintf(format, list), stdout)
TO_STREAM(VARIADIC, fprintf, (FILE * stream, const char *format, ...),
          vfprintf(stream, format, list), stream)
TO_STREAM(LISTED, vfprintf, (FILE * stream, const char *format, va_list list),
          vfprintf(stream, format, list), stream)
TO_STREAM(VARIADIC, __printf_chk, (int level, const char *format, ...),
          __vfprintf_chk(stdout, level, format, list), stdout)
TO_STREAM(VARIADIC, __fprintf_chk, (FILE * stream, int level, const char *format, ...),
          __vfprintf_chk(stream, level, format, list), stream)
TO_STREAM(LISTED, __vfprintf_chk, (FILE * stream, int level, const char *format, va_list list),
          __vfprintf_chk(stream, level, format, list), stream)

static void will_print_to(gsy_caller by, const char *name, int fd, const char *format,
                          va_list list) {
    gsy_begin_named_call(by, name);
    gsy_test_cancel(by.self);
    gsy_access_printed(by, format, list, false);
    if (fd > STDERR_FILENO) gsy_release_to_kernel(by.self);
}

#define TO_DESCRIPTOR(FORM, name, parameters)          \
    FORM(name, parameters, vdprintf(fd, format, list), \
         will_print_to(by, GSY_CALL_NAME(name), fd, format, kept), gsy_did_work(by.self))

TO_DESCRIPTOR(VARIADIC, dprintf, (int fd, const char *format, ...))
TO_DESCRIPTOR(LISTED, vdprintf, (int fd, const char *format, va_list list))

/* ---- Scanning. glibc measures the whole of a string first. */

#define FROM_TEXT(FORM, name, parameters, function)              \
    FORM(name, parameters, function(text, format, list),         \
         gsy_will_read(by, text, gsy_text_size(text, SIZE_MAX)), \
         gsy_access_scanned(by, format, kept, result))
#define FROM_STREAM(FORM, name, parameters, function)                                     \
    FORM(name, parameters, function(stream, format, list),                                \
         gsy_begin_stream_call(by, GSY_CALL_NAME(fscanf), stream, GSY_STREAM_IN),         \
         (gsy_acquire_from_kernel(by.self), gsy_access_scanned(by, format, kept, result), \
          gsy_end_stream_call(by, stream, GSY_STREAM_IN)))
#define SCANS(standard, from_text, from_stream)                                                    \
    FROM_TEXT(VARIADIC, standard##_sscanf, (const char *text, const char *format, ...), from_text) \
    FROM_TEXT(LISTED, standard##_vsscanf, (const char *text, const char *format, va_list list),    \
              from_text)                                                                           \
    FROM_STREAM(VARIADIC, standard##_fscanf, (FILE * stream, const char *format, ...),             \
                from_stream)                                                                       \
    FROM_STREAM(LISTED, standard##_vfscanf, (FILE * stream, const char *format, va_list list),     \
                from_stream)

SCANS(__isoc99, __isoc99_vsscanf, __isoc99_vfscanf)
SCANS(__isoc23, GSY_ORIGINAL(__isoc23_vsscanf), GSY_ORIGINAL(__isoc23_vfscanf))
/* NOLINTEND(bugprone-reserved-identifier) */
