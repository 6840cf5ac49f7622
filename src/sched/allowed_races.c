/* The option .allow_races. Names are looked up in debug information and symbols alone, never in a
 * trace, so they mean the same in a search, in shrinking and in a replay. */
#include "sched/attach.h"

#include "case/tally.h"
#include "sched/order.h"
#include "sched/trace_names.h"

#include <fnmatch.h>
#include <stdlib.h>

enum { MOST_ALLOWED_NAMES = 64 };

typedef uint64_t name_set; /* a bit for each name of the option */

typedef struct {
    GSY_KEYED; /* by an address of code, or the negated one of data */
    name_set matches;
    bool is_in_system_header;
} matched_address;

static gsy_read_modules modules_with_races;

/* Of the test that this process is running. */
static struct {
    uint64_t epoch;
    bool is_everything;
    size_t count;
    char *names[MOST_ALLOWED_NAMES];
    gsy_tally *tallies[MOST_ALLOWED_NAMES];
    GSY_TABLE(matched_address) addresses;
} allowed = {.addresses.table = {.allocate = gsy_map_table, .release = gsy_unmap_table}};

/* Moves to the next name, and returns its length. */
static size_t find_allowed_name(const char **text) {
    static const char blanks[] = " \t\n";
    *text += strspn(*text, blanks);
    return strcspn(*text, blanks);
}

/* Even code that has no name. */
static bool allows_everything(const char *text) {
    for (size_t length; (length = find_allowed_name(&text)); text += length)
        if (length == 1 && *text == '*') return true;
    return false;
}

void gsy_validate_allowed_races(gsy_test *test) {
    const char *text = test->options.allow_races;
    size_t count = 0;
    if (!text || allows_everything(text)) return;
    for (size_t length; (length = find_allowed_name(&text)); text += length)
        count++;
    if (count > MOST_ALLOWED_NAMES)
        gsy_test_refuse(test, ".allow_races has %zu names, and %d is the most; use patterns", count,
                        MOST_ALLOWED_NAMES);
    gsy_variables_of(&modules_with_races, ""); /* once, for all workers */
}

void gsy_forget_allowed_addresses(void) { GSY_TABLE_CLEAR(&allowed.addresses); }

void gsy_prepare_allowed_races(gsy_case *t) {
    const char *text = t->test->options.allow_races;
    if (allowed.epoch == t->epoch) return;
    allowed.epoch = t->epoch;
    while (allowed.count)
        free(allowed.names[--allowed.count]);
    gsy_forget_allowed_addresses();
    allowed.is_everything = text && allows_everything(text);
    if (!text || allowed.is_everything) return;
    for (size_t length; allowed.count < MOST_ALLOWED_NAMES && (length = find_allowed_name(&text));
         text += length) {
        char *name = allowed.names[allowed.count] = gsy_format("%.*s", (int)length, text);
        allowed.tallies[allowed.count++] =
            gsy_tally_find(t, GSY_TALLY_COUNT, "races allowed", name);
    }
}

void gsy_remark_unused_names(gsy_case *t) {
    allowed.epoch = 0;
    gsy_prepare_allowed_races(t);
    for (size_t i = 0; i < allowed.count; i++) {
        if (allowed.tallies[i]->hits) continue;
        char *text = gsy_format("`%s` in .allow_races allowed no race; it may be misspelt or no "
                                "longer needed, or its code may lack -g",
                                allowed.names[i]);
        gsy_remark(t, text);
        free(text);
    }
}

/* ---- Matching */

/* A name without a slash must not match the folders of a path. */
static name_set names_matching(const char *text) {
    name_set found = 0;
    for (size_t i = 0; i < allowed.count; i++) {
        const char *name = allowed.names[i];
        if (strcmp(name, text) == 0 ||
            fnmatch(name, text, strchr(name, '/') ? 0 : FNM_PATHNAME) == 0)
            found |= UINT64_C(1) << i;
    }
    return found;
}

/* Leading folders or scopes may be left out. */
static name_set names_matching_end(const char *text, const char *separator) {
    name_set found = names_matching(text);
    while ((text = strstr(text, separator)))
        found |= names_matching(text += strlen(separator));
    return found;
}

static name_set names_of_function(const char *function) {
    char *bare = gsy_bare_name(function), *written = gsy_function_as_written(bare);
    written[strcspn(written, ".")] = 0; /* as in `f.cold` */
    name_set found = names_matching_end(written, "::");
    free(written);
    free(bare);
    return found;
}

typedef struct {
    name_set matches;
    size_t places, system_places;
} place_matching;

static void match_place(const char *function, const char *path, uint64_t line, void *data) {
    place_matching *matching = data;
    char *place = gsy_format("%s:%llu", path, (unsigned long long)line);
    matching->matches |= names_matching_end(path, "/") | names_matching_end(place, "/") |
                         (function ? names_of_function(function) : 0);
    matching->places++;
    matching->system_places += gsy_is_system_header(path);
    free(place);
}

static void match_code(matched_address *entry, uintptr_t address) {
    const gsy_code *code = gsy_find_code(address, NULL);
    place_matching matching = {0};
    gsy_visit_places(gsy_variables_of(&modules_with_races, code->module), code->offset, match_place,
                     &matching);
    char *symbol = code->function ? gsy_name_of_symbol(code->function) : NULL;
    entry->matches = matching.matches | (symbol ? names_of_function(symbol) : 0);
    entry->is_in_system_header = matching.places && matching.system_places == matching.places;
    free(symbol);
}

/* A variable's name covers its members and elements. */
static void match_variable(matched_address *entry, uintptr_t address) {
    gsy_module module;
    gsy_variable variable;
    if (!gsy_find_module(address, NULL, &module) ||
        !gsy_find_static(gsy_variables_of(&modules_with_races, module.path), address - module.bias,
                         false, &variable))
        return;
    gsy_part part = gsy_find_part(variable.type, variable.offset, 1, NULL);
    char *name = gsy_format("%s%s.", variable.name, part.path);
    for (size_t end = strlen(name); end--;) {
        if (name[end] != '.' && name[end] != '[') continue;
        name[end] = 0;
        entry->matches |= names_matching_end(name, "::");
    }
    free(name);
}

/* Looking must be no event of the thread, or the first run to meet an address would differ. */
static matched_address recall_match(uint64_t key, uintptr_t address,
                                    void (*match)(matched_address *, uintptr_t)) {
    matched_address *entry = GSY_TABLE_FIND(&allowed.addresses, key);
    if (entry) return *entry;
    gsy_thread *self = gsy_self;
    int error = errno;
    gsy_self = NULL;
    gsy_in_engine++;
    entry = GSY_TABLE_ADD(&allowed.addresses, key);
    match(entry, address);
    gsy_in_engine--;
    gsy_self = self;
    errno = error;
    return *entry;
}

static matched_address match_site(const void *site) {
    return recall_match((uintptr_t)site, (uintptr_t)site - 1, match_code);
}

/* In a system header that was not inlined, an access also stands where that was called. */
static name_set names_of_own_site(const void *site) {
    uint32_t depth = gsy_self->view.depth;
    matched_address frame = match_site(site);
    name_set found = frame.matches;
    for (uint32_t up = 1; frame.is_in_system_header && up <= GSY_MIN(depth, GSY_REMEMBERED_CALLS);
         up++) {
        frame = match_site(gsy_self->open_calls[(depth - up) % GSY_REMEMBERED_CALLS].caller);
        found |= frame.matches;
    }
    return found;
}

static bool credit_names(const gsy_case *t, name_set names) {
    for (name_set rest = names; rest; rest &= rest - 1)
        allowed.tallies[__builtin_ctzll(rest)]->hits += t->counting;
    return names;
}

bool gsy_is_allowed_site(void *t, const void *site) {
    return allowed.count ? credit_names(t, names_of_own_site(site)) : allowed.is_everything;
}

bool gsy_is_allowed_race(const gsy_case *t, const gsy_race *race) {
    if (!allowed.count) return allowed.is_everything;
    name_set names = match_site(race->earlier.site).matches | names_of_own_site(race->later.site);
    uintptr_t negated = race->later.object;
    return credit_names(t, names ? names : recall_match(negated, -negated, match_variable).matches);
}
