/* Searching, comparing, splitting and parsing strings, and sorting. Where only the result tells how
 * far a call read, its point is a read of the first byte. */
#include "posix/renamed.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char gsy_strings_linked;

static size_t size_through(const void *start, const void *last) {
    return (size_t)((const char *)last - (const char *)start) + 1;
}

static void will_read_text(gsy_caller by, const char *text) {
    gsy_will_read(by, text, gsy_text_size(text, SIZE_MAX));
}

/* ---- Searching */

/* A search stops at the end of the match, if there is one. */
static void searched_text(gsy_caller by, const char *text, const char *match, size_t match_size) {
    gsy_reads(by, text,
              match ? (size_t)(match - text) + match_size : gsy_text_size(text, SIZE_MAX));
}

static void searched_for_text(gsy_caller by, const char *text, const char *sought,
                              const char *match) {
    size_t size = gsy_text_size(sought, SIZE_MAX);
    gsy_reads(by, sought, match ? size : 1);
    searched_text(by, text, match, size - 1);
}

GSY_RENAMED(size_t, strlen, (const char *text), (text), will_read_text(by, text), GSY_NOTHING)
GSY_RENAMED(size_t, strnlen, (const char *text, size_t limit), (text, limit),
            gsy_will_read(by, text, gsy_text_size(text, limit)), GSY_NOTHING)
GSY_RENAMED(char *, strrchr, (const char *text, int sought), (text, sought),
            will_read_text(by, text), GSY_NOTHING)
GSY_RENAMED(char *, strchr, (const char *text, int sought), (text, sought),
            gsy_will_read(by, text, 1), searched_text(by, text, result, 1))
GSY_RENAMED(char *, strchrnul, (const char *text, int sought), (text, sought),
            gsy_will_read(by, text, 1), searched_text(by, text, result, 1))
GSY_RENAMED(char *, strpbrk, (const char *text, const char *set), (text, set),
            gsy_will_read(by, text, *set != 0),
            (gsy_reads_text(by, set), searched_text(by, text, result, 1)))
GSY_RENAMED(size_t, strspn, (const char *text, const char *set), (text, set),
            gsy_will_read(by, text, *set != 0),
            (gsy_reads_text(by, set), gsy_reads(by, text, result + (*set != 0))))
GSY_RENAMED(size_t, strcspn, (const char *text, const char *set), (text, set),
            gsy_will_read(by, text, 1), (gsy_reads_text(by, set), gsy_reads(by, text, result + 1)))
GSY_RENAMED(char *, strstr, (const char *text, const char *sought), (text, sought),
            gsy_will_read(by, text, *sought != 0), searched_for_text(by, text, sought, result))
GSY_RENAMED(char *, strcasestr, (const char *text, const char *sought), (text, sought),
            gsy_will_read(by, text, *sought != 0), searched_for_text(by, text, sought, result))
GSY_RENAMED(void *, memchr, (const void *bytes, int sought, size_t size), (bytes, sought, size),
            gsy_will_read(by, bytes, size > 0),
            gsy_reads(by, bytes, result ? size_through(bytes, result) : size))
GSY_RENAMED(void *, memrchr, (const void *bytes, int sought, size_t size), (bytes, sought, size),
            gsy_will_read(by, size ? (const char *)bytes + size - 1 : NULL, 1),
            gsy_reads(by, result ? result : bytes,
                      result ? size + 1 - size_through(bytes, result) : size))

static void searched_for_bytes(gsy_caller by, const char *bytes, size_t size, const void *sought,
                               size_t length, const char *match) {
    if (length > size) return;
    gsy_reads(by, sought, length);
    gsy_reads(by, bytes, match ? (size_t)(match - bytes) + length : size);
}

GSY_RENAMED(void *, memmem, (const void *bytes, size_t size, const void *sought, size_t length),
            (bytes, size, sought, length), gsy_will_read(by, bytes, length &&length <= size),
            searched_for_bytes(by, bytes, size, sought, length, result))

/* ---- Comparing. memcmp may read all its bytes, but the others stop at the first difference. */

static void will_read_both(gsy_caller by, const void *left, const void *right, size_t size) {
    gsy_will_read(by, left, size);
    gsy_will_read(by, right, size);
}

static void will_compare(gsy_caller by, const char *left, const char *right, size_t limit,
                         bool ignores_case) {
    size_t size = 0;
    for (bool goes_on = true; goes_on && size < limit; size++) {
        unsigned char one = (unsigned char)left[size], other = (unsigned char)right[size];
        goes_on = one && (one == other || (ignores_case && tolower(one) == tolower(other)));
    }
    will_read_both(by, left, right, size);
}

#define COMPARES(name, ignores_case)                                             \
    GSY_RENAMED(int, name, (const char *left, const char *right), (left, right), \
                will_compare(by, left, right, SIZE_MAX, ignores_case), GSY_NOTHING)
#define COMPARES_SOME(name, ignores_case)                                                 \
    GSY_RENAMED(int, name, (const char *left, const char *right, size_t limit),           \
                (left, right, limit), will_compare(by, left, right, limit, ignores_case), \
                GSY_NOTHING)
#define COMPARES_BYTES(name)                                                   \
    GSY_RENAMED(int, name, (const void *left, const void *right, size_t size), \
                (left, right, size), will_read_both(by, left, right, size), GSY_NOTHING)

COMPARES(strcmp, false)
COMPARES(strcoll, false)
COMPARES(strcasecmp, true)
COMPARES_SOME(strncmp, false)
COMPARES_SOME(strncasecmp, true)
COMPARES_BYTES(memcmp)
COMPARES_BYTES(bcmp) // NOLINT(clang-analyzer-security.insecureAPI.bcmp): the program's choice

/* ---- Duplicating */

GSY_RENAMED(char *, strdup, (const char *text), (text), will_read_text(by, text),
            gsy_writes_new(by, result, gsy_text_size(result, SIZE_MAX)))
GSY_RENAMED(char *, strndup, (const char *text, size_t limit), (text, limit),
            gsy_will_read(by, text, gsy_text_size(text, limit)),
            gsy_writes_new(by, result, gsy_text_size(result, SIZE_MAX)))

/* ---- Splitting */

static void will_split(gsy_caller by, const char *text, const char *set, bool skips_empty) {
    if (!text) return;
    size_t length = skips_empty ? strspn(text, set) : 0;
    length += strcspn(text + length, set);
    gsy_will_read(by, text, length + 1);
    if (*text) gsy_reads_text(by, set);
    gsy_writes(by, text + length, text[length] != 0);
}

static void will_move_on(gsy_caller by, char *const *position, const char *text, const char *set,
                         bool skips_empty) {
    gsy_will_write(by, position, sizeof *position);
    will_split(by, text ? text : *position, set, skips_empty);
}

GSY_RENAMED(char *, strtok_r, (char *text, const char *set, char **position), (text, set, position),
            will_move_on(by, position, text, set, true), GSY_NOTHING)
GSY_RENAMED(char *, strsep, (char **position, const char *set), (position, set),
            *position ? will_move_on(by, position, NULL, set, false)
                      : gsy_will_read(by, position, sizeof *position),
            GSY_NOTHING)

static char strtok_position; /* stands for libc's, which all threads share */

GSY_RENAMED(char *, strtok, (char *text, const char *set), (text, set),
            (gsy_will_write(by, &strtok_position, 1), will_split(by, text, set, true)),
            gsy_reads_text(by, result))

/* ---- Parsing. It reads at least as far as the character that ends the number. */

static void parsed_number(gsy_caller by, const char *text, const char *stop) {
    if (stop) gsy_reads(by, text, size_through(text, stop));
}

#define PARSES_AS(name, function, type, parameters, arguments)                     \
    GSY_RENAMED_AS(name, function, type, parameters, arguments, char *stop = NULL; \
                   char **wanted = end; gsy_will_read(by, text, 1);                \
                   end = &stop, parsed_number(by, text, stop);                     \
                   if (wanted && stop)(gsy_writes(by, wanted, sizeof stop), *wanted = stop))
#define PARSES_REAL(type, name) \
    PARSES_AS(name, name, type, (const char *text, char **end), (text, end))

/* From 2.38 on, glibc's headers may send a call to a form that knows C23's binary numbers. */
#define PARSES_INTEGER(type, name)                                                    \
    extern type gsy_plain_##name(const char *, char **, int) __asm__(#name);          \
    extern type __isoc23_##name(const char *, char **, int);                          \
    PARSES_AS(name, gsy_plain_##name, type, (const char *text, char **end, int base), \
              (text, end, base))                                                      \
    PARSES_AS(__isoc23_##name, GSY_ORIGINAL(__isoc23_##name), type,                   \
              (const char *text, char **end, int base), (text, end, base))

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-err34-c) */
PARSES_INTEGER(long, strtol)
PARSES_INTEGER(unsigned long, strtoul)
PARSES_INTEGER(long long, strtoll)
PARSES_INTEGER(unsigned long long, strtoull)
PARSES_REAL(float, strtof)
PARSES_REAL(double, strtod)
PARSES_REAL(long double, strtold)

static void will_parse(gsy_caller by, const char *text, bool is_real) {
    char *stop;
    int error = errno;
    if (is_real)
        strtod(text, &stop);
    else
        strtol(text, &stop, 10);
    errno = error;
    gsy_will_read(by, text, size_through(text, stop));
}

GSY_RENAMED(int, atoi, (const char *text), (text), will_parse(by, text, false), GSY_NOTHING)
GSY_RENAMED(long, atol, (const char *text), (text), will_parse(by, text, false), GSY_NOTHING)
GSY_RENAMED(long long, atoll, (const char *text), (text), will_parse(by, text, false), GSY_NOTHING)
GSY_RENAMED(double, atof, (const char *text), (text), will_parse(by, text, true), GSY_NOTHING)
/* NOLINTEND(bugprone-reserved-identifier,cert-err34-c) */

/* ---- Sorting may move any element, even of an array that is in order. */

GSY_STAND_IN void gsy_scheduled_qsort(void *array, size_t count, size_t size,
                                      int (*compare)(const void *, const void *)) {
    gsy_caller by = GSY_THIS_CALLER;
    if (by.self && count > 1) gsy_will_write(by, array, count * size);
    qsort(array, count, size, compare);
}
