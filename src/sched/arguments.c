/* The memory that the arguments of printf and scanf lead to. Nothing is said of those that follow
 * a conversion which glibc does not have. */
#include "sched/buffers.h"

#include <wchar.h>

enum { FOLLOWED_ARGUMENTS = 64 };

typedef enum {
    NOT_PASSED,
    AS_INT,
    AS_LONG,
    AS_LONG_LONG,
    AS_POINTER,
    AS_DOUBLE,
    AS_LONG_DOUBLE
} passing;

typedef union {
    int number;
    void *pointer;
    long long wide;
    long double real;
} passed_value;

/* Arguments are counted from 1, and 0 is none. */
typedef struct {
    size_t argument, width_argument, precision_argument;
    size_t precision; /* SIZE_MAX for none */
    size_t size;      /* of an integer with its modifier */
    char letter;
} print_conversion;

static bool is_one_of(char letter, const char *letters) {
    while (*letters && *letters != letter)
        letters++;
    return *letters;
}

static size_t take_digits(const char **at) {
    size_t number = 0;
    for (; **at >= '0' && **at <= '9'; ++*at)
        number = GSY_MIN(number * 10 + (size_t)(**at - '0'), INT_MAX);
    return number;
}

static size_t take_position(const char **at) {
    const char *end = *at;
    size_t position = take_digits(&end);
    if (*end != '$') return 0;
    *at = end + 1;
    return position;
}

static size_t take_star(const char **at, size_t *used) {
    if (**at != '*') return 0;
    ++*at;
    size_t position = take_position(at);
    return position ? position : ++*used;
}

/* Returns the size of an integer. `is_longest` tells a long double from a double. */
static size_t take_modifier(const char **at, bool *is_longest) {
    char first = **at;
    *is_longest = false;
    if (!is_one_of(first, "hlLqjzZt")) return sizeof(int);
    bool is_doubled = is_one_of(first, "hl") && (*at)[1] == first;
    *at += 1 + is_doubled;
    if (first == 'h') return is_doubled ? sizeof(char) : sizeof(short);
    *is_longest = is_doubled || is_one_of(first, "Lq");
    return *is_longest || first == 'j' ? sizeof(long long) : sizeof(long);
}

static bool skip_to_conversion(const char **at) {
    while (**at && **at != '%')
        ++*at;
    return **at && *++*at;
}

/* ---- printf */

static bool take_printed(const char **at, size_t *used, print_conversion *found, passing *type) {
    if (!skip_to_conversion(at)) return false;
    *found = (print_conversion){take_position(at), .precision = SIZE_MAX};
    while (is_one_of(**at, "-+ #0'I"))
        ++*at;
    found->width_argument = take_star(at, used);
    if (!found->width_argument) take_digits(at);
    if (**at == '.') {
        ++*at;
        found->precision_argument = take_star(at, used);
        if (!found->precision_argument) found->precision = take_digits(at);
    }
    bool is_longest, is_wide = **at == 'l';
    found->size = take_modifier(at, &is_longest);
    found->letter = *(*at)++;
    if (is_wide && found->letter == 's') found->letter = 'S';
    if (is_one_of(found->letter, "%m")) {
        *type = NOT_PASSED;
        found->argument = 0;
        return true;
    }
    if (is_one_of(found->letter, "diouxXbB"))
        *type = found->size > sizeof(long)  ? AS_LONG_LONG
                : found->size > sizeof(int) ? AS_LONG
                                            : AS_INT;
    else if (is_one_of(found->letter, "aAeEfFgG"))
        *type = is_longest ? AS_LONG_DOUBLE : AS_DOUBLE;
    else if (is_one_of(found->letter, "sSpncC"))
        *type = is_one_of(found->letter, "cC") ? AS_INT : AS_POINTER;
    else
        return false;
    if (!found->argument) found->argument = ++*used;
    return GSY_MAX(found->argument, GSY_MAX(found->width_argument, found->precision_argument)) <
           FOLLOWED_ARGUMENTS;
}

/* Returns the first that could not be fetched. */
static size_t fetch_printed(const char *format, va_list arguments, passed_value *values) {
    passing types[FOLLOWED_ARGUMENTS + 1] = {NOT_PASSED}, type;
    print_conversion found;
    for (size_t used = 0; take_printed(&format, &used, &found, &type);) {
        if (type == NOT_PASSED) continue;
        types[found.width_argument] = types[found.precision_argument] = AS_INT;
        types[found.argument] = type;
    }
    va_list rest;
    va_copy(rest, arguments);
    size_t i = 1;
    for (; types[i] != NOT_PASSED; i++) {
        /* NOLINTBEGIN(bugprone-branch-clone): the types differ */
        switch (types[i]) {
        case AS_INT: values[i].number = va_arg(rest, int); break;
        case AS_LONG: values[i].wide = va_arg(rest, long); break;
        case AS_LONG_LONG: values[i].wide = va_arg(rest, long long); break;
        case AS_POINTER: values[i].pointer = va_arg(rest, void *); break;
        case AS_DOUBLE: values[i].real = va_arg(rest, double); break;
        default: values[i].real = va_arg(rest, long double);
        }
        /* NOLINTEND(bugprone-branch-clone) */
    }
    va_end(rest);
    return i;
}

/* With a precision, how many characters are read depends on their encoding. */
static size_t wide_text_size(const wchar_t *text, size_t limit) {
    if (!text || !limit) return 0;
    return (limit == SIZE_MAX ? wcslen(text) + 1 : 1) * sizeof *text;
}

void gsy_access_printed(gsy_caller by, const char *format, va_list arguments, bool has_points) {
    if (!format) return;
    gsy_reads_text(by, format);
    passed_value values[FOLLOWED_ARGUMENTS] = {{0}};
    size_t end = fetch_printed(format, arguments, values);
    print_conversion found;
    passing type;
    for (size_t used = 0; take_printed(&format, &used, &found, &type);) {
        if (type != AS_POINTER || GSY_MAX(found.argument, found.precision_argument) >= end)
            continue;
        const void *pointer = values[found.argument].pointer;
        int given = values[found.precision_argument].number;
        size_t limit = !found.precision_argument ? found.precision
                       : given < 0               ? SIZE_MAX
                                                 : (size_t)given;
        size_t size = found.letter == 's'   ? gsy_text_size(pointer, limit)
                      : found.letter == 'S' ? wide_text_size(pointer, limit)
                                            : 0;
        (has_points ? gsy_will_read : gsy_reads)(by, pointer, size);
        if (found.letter == 'n') gsy_writes(by, pointer, found.size);
    }
}

/* ---- scanf */

typedef struct {
    size_t size;
    bool is_skipped, allocates, is_wide, is_longest;
    char letter;
} scan_conversion;

static bool take_scanned(const char **at, scan_conversion *found) {
    if (!skip_to_conversion(at) || take_position(at)) return false;
    *found = (scan_conversion){0};
    for (; is_one_of(**at, "*'I"); ++*at)
        found->is_skipped |= **at == '*';
    take_digits(at);
    found->allocates = **at == 'm';
    *at += found->allocates;
    found->is_wide = **at == 'l';
    found->size = take_modifier(at, &found->is_longest);
    found->letter = *(*at)++;
    found->is_skipped |= found->letter == '%';
    if (found->letter != '[') return is_one_of(found->letter, "%diouxXbaAeEfFgGscpn");
    *at += **at == '^';
    *at += **at == ']';
    while (**at && **at != ']')
        ++*at;
    return true;
}

static size_t scanned_size(const scan_conversion *found, const void *place) {
    if (found->allocates || found->letter == 'p') return sizeof(void *);
    if (found->letter == 'c') /* the input may end before the width does */
        return found->is_wide ? sizeof(wchar_t) : 1;
    if (is_one_of(found->letter, "s["))
        return found->is_wide ? wide_text_size(place, SIZE_MAX) : gsy_text_size(place, SIZE_MAX);
    if (!is_one_of(found->letter, "aAeEfFgG")) return found->size;
    return found->is_longest ? sizeof(long double)
           : found->is_wide  ? sizeof(double)
                             : sizeof(float);
}

void gsy_access_scanned(gsy_caller by, const char *format, va_list arguments, int count) {
    gsy_reads_text(by, format);
    va_list rest;
    va_copy(rest, arguments);
    for (scan_conversion found; count > 0 && take_scanned(&format, &found);) {
        if (found.is_skipped) continue;
        const void *place = va_arg(rest, void *);
        gsy_writes(by, place, scanned_size(&found, place));
        count -= found.letter != 'n';
    }
    va_end(rest);
}
