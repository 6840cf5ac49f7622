/* Reading profiles from JSON and from flags. */
#include "profile.h"

#include "builtin_profiles.h"

#include <fnmatch.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

bool smt_complain(smt_problem *problem, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return false;
}

void *smt_need(void *memory) {
    if (memory) return memory;
    fputs("gainsay-smt: out of memory\n", stderr);
    exit(2);
}

void smt_free_words(smt_words *words) {
    while (words->count)
        free(words->items[--words->count]);
}

static void free_options(smt_options *options) {
    for (size_t i = 0; i < options->names.count; i++)
        while (options->value_counts[i])
            free(options->values[i][--options->value_counts[i]]);
    smt_free_words(&options->names);
}

static bool is_list_of_text(const json_t *list, const char *key, smt_problem *problem) {
    bool is_fine = json_is_array(list);
    for (size_t i = 0; i < json_array_size(list); i++)
        is_fine = is_fine && json_string_length(json_array_get(list, i));
    return is_fine || smt_complain(problem, "`%s` must be a list of strings, none empty", key);
}

static bool complain_of_theory(const char *name, smt_problem *problem) {
    char known[512] = "";
    for (size_t i = 0, size = 0; i < SMT_THEORY_COUNT; i++)
        size += (size_t)snprintf(known + size, sizeof known - size, "%s%s", i ? ", " : "",
                                 smt_theories[i]->name);
    return smt_complain(problem, "unknown theory `%s`; there are %s", name, known);
}

static bool read_theories(smt_profile *profile, const json_t *list, smt_problem *problem) {
    if (!is_list_of_text(list, "theories", problem)) return false;
    smt_theory_set theories = SMT_BIT(SMT_BOOLEANS);
    profile->named_theories = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        int theory = smt_find_theory(name);
        if (theory < 0) return complain_of_theory(name, problem);
        profile->named_theories |= SMT_BIT(theory);
        theories |= SMT_BIT(theory) | smt_theories[theory]->needs;
    }
    profile->missing_theories |= SMT_ALL_THEORIES & ~theories;
    return true;
}

/* A bare symbol, such as to_fp, stands for all the operators that share it. */
static bool exclude_operator(smt_profile *profile, const char *name) {
    size_t count, length = strlen(name);
    const smt_listed_operator *all = smt_operators(&count);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        const char *known = all[i].op->name;
        if (strncmp(known, name, length) == 0 && (!known[length] || known[length] == ':'))
            found = profile->excluded[i] = true;
    }
    return found;
}

static bool read_exclusions(smt_profile *profile, const json_t *list, smt_problem *problem) {
    if (!is_list_of_text(list, "without", problem)) return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        if (!exclude_operator(profile, name))
            return smt_complain(problem, "unknown operator `%s`", name);
    }
    return true;
}

static bool add_word(smt_words *words, const char *word, const char *key, smt_problem *problem) {
    if (words->count == SMT_MAX_ENTRIES)
        return smt_complain(problem, "`%s` passes the limit of %d entries", key, SMT_MAX_ENTRIES);
    words->items[words->count++] = smt_need(strdup(word));
    return true;
}

static bool read_words(smt_words *words, const char *key, const json_t *list,
                       smt_problem *problem) {
    bool is_fine = is_list_of_text(list, key, problem);
    for (size_t i = 0; is_fine && i < json_array_size(list); i++)
        is_fine = add_word(words, json_string_value(json_array_get(list, i)), key, problem);
    return is_fine;
}

/* Names and values go into SMT-LIB and C as they are, so they must be single words in both. */
static bool is_plain_word(const char *text) {
    return *text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                       "0123456789_-.+")];
}

static bool add_value(smt_options *options, const json_t *value, smt_problem *problem) {
    size_t option = options->names.count - 1, *count = &options->value_counts[option];
    const char *name = options->names.items[option];
    if (*count == SMT_MAX_VALUES)
        return smt_complain(problem, "option `%s` has more than %d values", name, SMT_MAX_VALUES);
    char *text = smt_need(json_is_string(value)
                              ? strdup(json_string_value(value))
                              : json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)));
    options->values[option][(*count)++] = text;
    return (is_plain_word(text) && !json_is_null(value)) ||
           smt_complain(problem, "a value of option `%s` is no Boolean, number or word", name);
}

static bool read_options(smt_options *options, const char *key, json_t *object, bool takes_lists,
                         smt_problem *problem) {
    if (!json_is_object(object)) return smt_complain(problem, "`%s` must be an object", key);
    const char *keyword;
    json_t *value;
    json_object_foreach(object, keyword, value) {
        const char *name = keyword + (*keyword == ':');
        if (!is_plain_word(name)) return smt_complain(problem, "`%s` is no option's name", name);
        if (takes_lists && !json_array_size(value))
            return smt_complain(problem, "option `%s` needs a list of values, default first", name);
        if (!add_word(&options->names, name, key, problem)) return false;
        if (!takes_lists && !add_value(options, value, problem)) return false;
        for (size_t i = 0; i < json_array_size(value); i++)
            if (!add_value(options, json_array_get(value, i), problem)) return false;
    }
    return true;
}

static bool matches_any(const smt_words *globs, const char *name) {
    for (size_t i = 0; i < globs->count; i++)
        if (fnmatch(globs->items[i], name, 0) == 0) return true;
    return false;
}

static void remove_word(smt_words *words, size_t index) {
    free(words->items[index]);
    words->items[index] = words->items[--words->count];
}

void smt_remove_option(smt_options *options, size_t index) {
    while (options->value_counts[index])
        free(options->values[index][--options->value_counts[index]]);
    remove_word(&options->names, index);
    size_t last = options->names.count;
    memmove(options->values[index], options->values[last], sizeof options->values[last]);
    options->value_counts[index] = options->value_counts[last];
    options->value_counts[last] = 0;
}

/* The solver's lists may have been read already. */
static bool read_exceptions(smt_profile *profile, const json_t *list, smt_problem *problem) {
    if (!read_words(&profile->unlisted, "unlisted", list, problem)) return false;
    for (size_t i = profile->tactics.count; i--;)
        if (matches_any(&profile->unlisted, profile->tactics.items[i]))
            remove_word(&profile->tactics, i);
    for (size_t i = profile->optional.names.count; i--;)
        if (matches_any(&profile->unlisted, profile->optional.names.items[i]))
            smt_remove_option(&profile->optional, i);
    return true;
}

/* Past the limit of a list, a misspelt option shows only in the counts of a run. */
static void list_as_untried(smt_profile *profile, json_t *options) {
    for (void *at = json_object_iter(options); at; at = json_object_iter_next(options, at)) {
        const char *keyword = json_object_iter_key(at);
        add_word(&profile->untried, keyword + (*keyword == ':'), "", &(smt_problem){0});
    }
}

static bool read_entry(smt_profile *profile, const char *key, json_t *value, smt_problem *problem) {
    if (strcmp(key, "theories") == 0) return read_theories(profile, value, problem);
    if (strcmp(key, "without") == 0) return read_exclusions(profile, value, problem);
    if (strcmp(key, "unsupported") == 0)
        return read_words(&profile->unsupported, key, value, problem);
    if (strcmp(key, "internal") == 0) return read_words(&profile->internal, key, value, problem);
    if (strcmp(key, "required") == 0)
        return read_options(&profile->required, key, value, false, problem);
    if (strcmp(key, "listed") == 0) return read_words(&profile->listed, key, value, problem);
    if (strcmp(key, "unlisted") == 0) return read_exceptions(profile, value, problem);
    smt_options *lists = strcmp(key, "options") == 0  ? &profile->optional
                         : strcmp(key, "limits") == 0 ? &profile->limits
                                                      : NULL;
    if (!lists)
        return smt_complain(problem,
                            "unknown key `%s`; there are theories, without, required, options, "
                            "limits, listed, unlisted, unsupported, internal",
                            key);
    free_options(lists);
    return read_options(lists, key, value, true, problem);
}

bool smt_profile_add_json(smt_profile *profile, const char *json, smt_problem *problem) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(json, byte_order_mark, strlen(byte_order_mark)) == 0)
        json += strlen(byte_order_mark);
    profile->is_guess = false;
    json_error_t error;
    json_t *root = json_loads(json, JSON_REJECT_DUPLICATES, &error), *value;
    if (!root) return smt_complain(problem, "line %d: %s", error.line, error.text);
    bool is_fine = json_is_object(root) || smt_complain(problem, "a profile is a JSON object");
    const char *key;
    json_object_foreach(root, key, value) {
        is_fine = is_fine && read_entry(profile, key, value, problem);
        if (is_fine) list_as_untried(profile, value);
    }
    json_decref(root);
    return is_fine;
}

static bool add_builtin(smt_profile *profile, const char *name) {
    for (size_t i = 0; i < SMT_COUNT(builtin_profiles); i++) {
        smt_problem problem;
        if (strcasecmp(builtin_profiles[i].solver, name) != 0) continue;
        if (smt_profile_add_json(profile, builtin_profiles[i].json, &problem)) return true;
        fprintf(stderr, "gainsay-smt: the built-in profile %s: %s\n", name, problem.text);
        exit(2);
    }
    return false;
}

void smt_profile_add_builtin(smt_profile *profile, const char *solver) {
    add_builtin(profile, "any");
    profile->is_guess = !add_builtin(profile, solver) && add_builtin(profile, "other");
    smt_free_words(&profile->untried);
}

bool smt_profile_wants(const smt_profile *profile, const char *option) {
    return is_plain_word(option) && matches_any(&profile->listed, option) &&
           !matches_any(&profile->unlisted, option) &&
           !matches_any(&profile->optional.names, option) &&
           !matches_any(&profile->required.names, option) &&
           !matches_any(&profile->limits.names, option);
}

void smt_profile_add_option(smt_profile *profile, const char *option, const char *const *values) {
    smt_options *options = &profile->optional;
    size_t at = options->names.count;
    if (!add_word(&options->names, option, "options", &(smt_problem){0})) return;
    for (; *values && options->value_counts[at] < SMT_MAX_VALUES; values++)
        options->values[at][options->value_counts[at]++] = smt_need(strdup(*values));
}

void smt_profile_add_switch(smt_profile *profile, const char *option, const char *usual_value) {
    if (strcmp(usual_value, "true") == 0 || strcmp(usual_value, "false") == 0)
        smt_profile_add_option(
            profile, option,
            (const char *[]){usual_value, *usual_value == 't' ? "false" : "true", NULL});
}

void smt_profile_add_tactic(smt_profile *profile, const char *tactic) {
    if (is_plain_word(tactic) && !matches_any(&profile->unlisted, tactic) &&
        !matches_any(&profile->tactics, tactic))
        add_word(&profile->tactics, tactic, "tactics", &(smt_problem){0});
}

static bool keep_only_options(smt_profile *profile, const json_t *list, smt_problem *problem) {
    smt_options *all = &profile->optional, *kept = smt_need(calloc(1, sizeof *kept));
    bool is_fine = true;
    for (size_t i = 0; is_fine && i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        size_t at = 0;
        while (at < all->names.count && strcmp(all->names.items[at], name) != 0)
            at++;
        if (at == all->names.count) {
            is_fine =
                strcmp(name, "none") == 0 ||
                smt_complain(
                    problem,
                    "the solver's profile has no option `%s`; --solver and --profile go first",
                    name);
        } else if (all->value_counts[at]) {
            memcpy(kept->values[kept->names.count], all->values[at], sizeof all->values[at]);
            kept->value_counts[kept->names.count] = all->value_counts[at];
            all->value_counts[at] = 0;
            add_word(&kept->names, name, "options", problem);
        }
    }
    free_options(all);
    *all = *kept;
    free(kept);
    return is_fine;
}

static bool read_comma_list(smt_profile *profile, const char *text,
                            bool (*read)(smt_profile *, const json_t *, smt_problem *),
                            smt_problem *problem) {
    json_t *list = smt_need(json_array());
    for (size_t length; length = strcspn(text += strspn(text, ", "), ", "), length; text += length)
        json_array_append_new(list, smt_need(json_stringn_nocheck(text, length)));
    bool is_fine = json_array_size(list) ? read(profile, list, problem)
                                         : smt_complain(problem, "the list is empty");
    json_decref(list);
    return is_fine;
}

bool smt_profile_limit_theories(smt_profile *profile, const char *list, smt_problem *problem) {
    return read_comma_list(profile, list, read_theories, problem);
}

bool smt_profile_exclude(smt_profile *profile, const char *list, smt_problem *problem) {
    return read_comma_list(profile, list, read_exclusions, problem);
}

bool smt_profile_limit_options(smt_profile *profile, const char *list, smt_problem *problem) {
    return read_comma_list(profile, list, keep_only_options, problem);
}

void smt_profile_free(smt_profile *profile) {
    free_options(&profile->required);
    free_options(&profile->optional);
    free_options(&profile->limits);
    smt_free_words(&profile->listed);
    smt_free_words(&profile->unlisted);
    smt_free_words(&profile->tactics);
    smt_free_words(&profile->untried);
    smt_free_words(&profile->unsupported);
    smt_free_words(&profile->internal);
}

const char *smt_find_part(const smt_words *parts, const char *text) {
    for (size_t i = 0; i < parts->count; i++)
        if (strcasestr(text, parts->items[i])) return parts->items[i];
    return NULL;
}
