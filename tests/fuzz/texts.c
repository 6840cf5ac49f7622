/* Small parsers that are local to their files, which are included here. An input has a text, and
 * after a NUL a name for it to match. */
#include "fuzz.h"

/* A run has room for only so many names. */
#include "case/tally.h"
#define gsy_tally_find(t, kind, group, name) ((void)(name), NULL)

/* What the rest of those files needs of the scheduler. It never runs. */
#pragma weak gsy_self
#pragma weak gsy_map_table
#pragma weak gsy_unmap_table
#pragma weak gsy_reads
#pragma weak gsy_reads_text
#pragma weak gsy_text_size
#pragma weak gsy_will_read
#pragma weak gsy_writes

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "run/reproduce.c"
#include "sched/allowed_races.c"
#include "sched/arguments.c"
#include "sched/trace_lines.c"
/* NOLINTEND(bugprone-suspicious-include) */

#include <printf.h>

static size_t count_words(const char *text) {
    size_t count = 0;
    for (size_t i = 0; text[i]; i++)
        count += !strchr(" \t\n", text[i]) && (!i || strchr(" \t\n", text[i - 1]));
    return count;
}

/* Each word becomes one header or one argument. */
static void read_as_library(const char *text) {
    library_parts parts = split_library(text, &(gsy_execution){0});
    require(count_words(parts.headers) / 2 + count_words(parts.arguments) == count_words(text));
    free(parts.headers);
    free(parts.arguments);
}

/* Each name matches at least itself. */
static void read_as_allowed_races(const char *text, const char *name) {
    static gsy_test test;
    static gsy_case t = {.test = &test};
    test.options.allow_races = text;
    t.epoch++;
    gsy_prepare_allowed_races(&t);
    require(allowed.is_everything ||
            allowed.count == GSY_MIN(count_words(text), MOST_ALLOWED_NAMES));
    for (size_t i = 0; i < allowed.count; i++)
        require(names_matching_end(allowed.names[i], "/") >> i & 1);
    match_place(name, name, 1, &(place_matching){0});
}

/* An argument is taken for a pointer only if glibc takes it for one. */
static void read_as_format(const char *text) {
    int types[FOLLOWED_ARGUMENTS] = {0};
    print_conversion printed;
    passing type;
    size_t used = 0;
    parse_printf_format(text, FOLLOWED_ARGUMENTS, types);
    for (const char *at = text; take_printed(&at, &used, &printed, &type);) {
        if (type != AS_POINTER || strchr(text, '$')) continue;
        int known = types[printed.argument - 1];
        require(known & PA_FLAG_PTR || known == PA_STRING || known == PA_WSTRING ||
                known == PA_POINTER);
    }
    scan_conversion scanned;
    for (const char *at = text; take_scanned(&at, &scanned);)
        require(at <= text + strlen(text));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = text_of(bytes, size);
    size_t taken = GSY_MIN(strlen(text) + 1, size);
    char *name = text_of(bytes + taken, size - taken);
    read_as_library(text);
    read_as_allowed_races(text, name);
    read_as_format(text);
    free(text);
    free(name);
    return 0;
}
