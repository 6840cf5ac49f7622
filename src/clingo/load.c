/* From the options to a configured solver with a ground program. */
#include "clingo/solver.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { SOLVER_MESSAGES_MAX = 20 };

static const char byte_order_mark[] = "\xef\xbb\xbf";

static void hear_message(clingo_warning_t code, const char *message, void *data) {
    gsy_solving *solving = data;
    char *text = gsy_copy_string(message);
    for (size_t size = strlen(text); size && text[size - 1] == '\n';)
        text[--size] = '\0';
    pthread_mutex_lock(&solving->lock);
    if (code == clingo_warning_runtime_error) {
        char *before = solving->complaints;
        solving->complaints = gsy_format("%s\n%s", before ? before : "", text);
        free(before);
    } else {
        gsy_monitor_warn_(solving->monitor, text);
    }
    pthread_mutex_unlock(&solving->lock);
    free(text);
}

/* clingo logs some errors, such as a bad constant, and fails only later or not at all. */
bool gsy_solving_check(gsy_solving *solving, bool succeeded) {
    if (succeeded && !solving->complaints) return true;
    const char *message = succeeded ? NULL : clingo_error_message();
    gsy_monitor_refuse_(solving->monitor, "clingo: %s%s", message ? message : "failed",
                        solving->complaints ? solving->complaints : "");
    return false;
}

static size_t list_length(const char *const *list) {
    size_t count = 0;
    while (list && list[count])
        count++;
    return count;
}

static bool find_solve_setting(gsy_solving *solving, const char *name,
                               clingo_configuration_t **settings, clingo_id_t *key) {
    return clingo_control_configuration(solving->control, settings) &&
           clingo_configuration_root(*settings, key) &&
           clingo_configuration_map_at(*settings, *key, name, key);
}

/* The caller frees the value. It is NULL after an error. */
static char *read_solve_setting(gsy_solving *solving, const char *name) {
    clingo_configuration_t *settings = NULL;
    clingo_id_t key = 0;
    size_t size = 0;
    bool found = find_solve_setting(solving, name, &settings, &key) &&
                 clingo_configuration_value_get_size(settings, key, &size);
    char *value = gsy_allocate(size, 1);
    if (gsy_solving_check(solving,
                          found && clingo_configuration_value_get(settings, key, value, size)))
        return value;
    free(value);
    return NULL;
}

static bool write_solve_setting(gsy_solving *solving, const char *name, const char *value) {
    clingo_configuration_t *settings;
    clingo_id_t key;
    return gsy_solving_check(solving, find_solve_setting(solving, name, &settings, &key) &&
                                          clingo_configuration_value_set(settings, key, value));
}

static bool ask_for_all_models(gsy_solving *solving) {
    char *models = read_solve_setting(solving, "solve.models");
    bool done =
        models && (strcmp(models, "-1") != 0 || write_solve_setting(solving, "solve.models", "0"));
    free(models);
    return done;
}

/* The setting is a mode, perhaps with bounds after a comma. In optN clingo first finds the optimum
 * and then lists every model of that cost, flagging only those. */
static bool choose_optimisation(gsy_solving *solving) {
    char *mode = read_solve_setting(solving, "solve.opt_mode");
    if (!mode) return false;
    bool done = solving->skips_worse_models = !strncmp(mode, "opt", 3);
    if (!solving->options.optimal_only) {
        done = true;
    } else if (done) {
        char *exhaustive = gsy_format("optN%s", mode + strcspn(mode, ","));
        done = write_solve_setting(solving, "solve.opt_mode", exhaustive);
        free(exhaustive);
    } else {
        gsy_monitor_refuse_(solving->monitor, ".optimal_only cannot go with --opt-mode=%s", mode);
    }
    free(mode);
    return done;
}

static bool add_program(gsy_solving *solving, const char *text) {
    if (!strncmp(text, byte_order_mark, strlen(byte_order_mark))) text += strlen(byte_order_mark);
    return gsy_solving_check(solving, clingo_control_add(solving->control, "base", NULL, 0, text));
}

/* clingo refuses the byte order mark that some editors write, so such a file goes in as text. */
static char *read_if_marked(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    char start[sizeof byte_order_mark], *text = NULL;
    size_t capacity = 0;
    if (fgets(start, sizeof start, file) && !strcmp(start, byte_order_mark)) {
        rewind(file);
        if (getdelim(&text, &capacity, '\0', file) < 0 || !feof(file)) {
            free(text);
            text = NULL;
        }
    }
    fclose(file);
    return text;
}

static bool load_program_file(gsy_solving *solving, const char *path) {
    struct stat status;
    bool exists = !stat(path, &status);
    if (exists && S_ISDIR(status.st_mode)) {
        /* clingo would read it as an empty program. */
        gsy_monitor_refuse_(solving->monitor, "%s: %s", path, strerror(EISDIR));
        return false;
    }
    char *text = exists && S_ISREG(status.st_mode) ? read_if_marked(path) : NULL;
    bool loaded = text ? add_program(solving, text)
                       : gsy_solving_check(solving, clingo_control_load(solving->control, path));
    free(text);
    return loaded;
}

static bool load_and_ground(gsy_solving *solving) {
    static const clingo_part_t base = {"base", NULL, 0};
    const gsy_clingo_options *options = &solving->options;
    for (size_t i = 0; options->files && options->files[i]; i++)
        if (!load_program_file(solving, options->files[i])) return false;
    if (options->program && !add_program(solving, options->program)) return false;
    clingo_set_error(clingo_error_unknown, "the .ground function returned false");
    return gsy_solving_check(
        solving, options->ground ? options->ground(solving->control, options->data)
                                 : clingo_control_ground(solving->control, &base, 1, NULL, NULL));
}

static bool add_assumption(gsy_solving *solving, const char *text) {
    bool negated = !strncmp(text, "not ", 4);
    clingo_symbol_t atom;
    clingo_literal_t literal = 0;
    char *problem = gsy_symbol_parse(negated ? text + 4 : text, &atom);
    if (!problem && (!gsy_symbol_literal(solving->control, atom, &literal) || !literal))
        problem = gsy_copy_string("the program has no such atom");
    if (problem) gsy_monitor_refuse_(solving->monitor, "a bad assumption `%s`: %s", text, problem);
    free(problem);
    solving->assumptions[solving->assumption_count++] = negated ? -literal : literal;
    return !solving->monitor->error;
}

/* The `name=term` that this argument gives to --const, if it is that option. */
static const char *constant_definition(const char *const *argument) {
    size_t length = strcspn(*argument, "=");
    if (!strncmp(*argument, "-c", 2)) return (*argument)[2] ? *argument + 2 : argument[1];
    if (length < strlen("--cons") || strncmp(*argument, "--const", length) != 0) return NULL;
    return (*argument)[length] ? *argument + length + 1 : argument[1];
}

/* clingo 5.8 reads past the end of a definition that stops short, so it must not see one. */
static bool constants_are_whole(gsy_solving *solving) {
    for (const char *const *at = solving->options.arguments; at && *at; at++) {
        const char *definition = constant_definition(at);
        if (!definition) continue;
        const char *equals = strchr(definition, '=');
        clingo_symbol_t value;
        char *problem = gsy_symbol_parse(equals ? equals + 1 : "", &value);
        if (problem && strstr(problem, "EOF"))
            gsy_monitor_refuse_(solving->monitor, "the constant `%s` stops short of name=term",
                                definition);
        free(problem);
    }
    return !solving->monitor->error;
}

bool gsy_solving_prepare(gsy_solving *solving) {
    const gsy_clingo_options *options = &solving->options;
    if (!options->program && !list_length(options->files) && !options->ground) {
        gsy_monitor_refuse_(solving->monitor, "there is nothing to solve: give .program or .files");
        return false;
    }
    if (!constants_are_whole(solving) ||
        !gsy_solving_check(solving,
                           clingo_control_new(options->arguments, list_length(options->arguments),
                                              hear_message, solving, SOLVER_MESSAGES_MAX,
                                              &solving->control)) ||
        !ask_for_all_models(solving) || !choose_optimisation(solving) ||
        !gsy_solving_collect_mentions(solving) || !load_and_ground(solving))
        return false;
    size_t count = list_length(options->assumptions);
    solving->assumptions = gsy_allocate(count, sizeof(clingo_literal_t));
    for (size_t i = 0; i < count; i++)
        if (!add_assumption(solving, options->assumptions[i])) return false;
    return true;
}
