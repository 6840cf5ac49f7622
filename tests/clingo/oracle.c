/* clingo_oracle FILE: runs each row of a table like programs.tsv on clingo, and prints the rows
 * that differ. Exits with 0 if none does, 1 if some do, and 2 if the table cannot be read. */
#include "notation.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ID, PROGRAM, ARGS, TEST, VALUE, CONSUMED, BEFORE_FINISH, COMPLETE, COLUMNS };
static const char *const column_names[COLUMNS] = {
    "id",    "program",         "args",          "test",
    "value", "models_consumed", "before_finish", "search_complete"};

enum { FIELDS_MAX = 256, SETTING_SIZE = 32 };

/* Cuts the line at each separator, and ends the list with NULL. */
static size_t split(char *line, const char *separator, bool keep_empty, char *fields[FIELDS_MAX]) {
    size_t count = 0;
    for (char *field; count < FIELDS_MAX - 1 && (field = strsep(&line, separator));)
        if (keep_empty || *field) fields[count++] = field;
    fields[count] = NULL;
    return count;
}

static bool find_model_limit(clingo_control_t *control, clingo_configuration_t **settings,
                             clingo_id_t *key) {
    return clingo_control_configuration(control, settings) &&
           clingo_configuration_root(*settings, key) &&
           clingo_configuration_map_at(*settings, *key, "solve.models", key);
}

/* The table goes by clingo's default number of models, where gainsay's is all of them. So this
 * puts back the limit that clingo alone would take from the arguments. */
static bool ground_with_clingos_limit(clingo_control_t *control, void *data) {
    const char *const *arguments = data;
    size_t count = 0;
    while (arguments[count])
        count++;
    clingo_control_t *alone;
    clingo_configuration_t *settings;
    clingo_id_t key;
    char limit[SETTING_SIZE];
    if (!clingo_control_new(arguments, count, NULL, NULL, 0, &alone)) return false;
    bool known = find_model_limit(alone, &settings, &key) &&
                 clingo_configuration_value_get(settings, key, limit, sizeof limit);
    clingo_control_free(alone);
    return known && find_model_limit(control, &settings, &key) &&
           clingo_configuration_value_set(settings, key, limit) &&
           clingo_control_ground(control, &(clingo_part_t){"base", NULL, 0}, 1, NULL, NULL);
}

static bool result_agrees(char *const row[COLUMNS], const gsy_monitor *monitor, bool lingers) {
    gsy_outcome outcome = gsy_monitor_outcome(monitor);
    char consumed[SETTING_SIZE];
    snprintf(consumed, sizeof consumed, "%" PRIu64, gsy_monitor_items(monitor));
    bool agrees = !gsy_monitor_error(monitor) && !strcmp(row[CONSUMED], consumed) &&
                  !strcmp(row[VALUE], outcome.value ? "1" : "0");
    /* A search that was cut short proves only what was certain before it ended. A lingering AND or
     * OR may have been certain without saying so, and the table cannot tell. */
    bool proven = !strcmp(row[COMPLETE], "1") || !strchr(row[BEFORE_FINISH], '?');
    return agrees && (outcome.certain == proven || (!proven && lingers));
}

static bool row_agrees(char *const row[COLUMNS]) {
    char *words = strdup(row[TEST]), *arguments[FIELDS_MAX];
    notation text = {.rest = words};
    gsy_spec *spec = read_notation(&text);
    gsy_monitor *monitor = gsy_monitor_new(spec, NULL);
    split(row[ARGS], " ", false, arguments);
    gsy_clingo_solve(monitor, &GSY_INIT(gsy_clingo_options, .program = row[PROGRAM],
                                        .arguments = (const char *const *)arguments,
                                        .ground = ground_with_clingos_limit, .data = arguments));
    bool agrees = !text.problem && result_agrees(row, monitor, text.lingers);
    if (text.problem)
        printf("row %s differs: cannot read `%s` at `%s`\n", row[ID], row[TEST], text.problem);
    else if (!agrees)
        printf("row %s differs: %s\nexpected value %s after %s models, search_complete %s; got "
               "%" PRIu64 " models and:\n%s\n",
               row[ID], row[TEST], row[VALUE], row[CONSUMED], row[COMPLETE],
               gsy_monitor_items(monitor), gsy_monitor_report(monitor));
    gsy_monitor_free(monitor);
    gsy_spec_free(spec);
    free(words);
    return agrees;
}

typedef struct {
    const char *path;
    size_t line, rows, differing;
    size_t width; /* 0 until the header is read */
    size_t position[COLUMNS];
} table;

static bool read_header(table *table, char *const *fields, size_t count) {
    for (size_t column = 0; column < COLUMNS; column++) {
        size_t at = 0;
        while (at < count && strcmp(fields[at], column_names[column]) != 0)
            at++;
        if (at == count) {
            fprintf(stderr, "%s:%zu: expected a tab-separated header with a column `%s`\n",
                    table->path, table->line, column_names[column]);
            return false;
        }
        table->position[column] = at;
    }
    table->width = count;
    return true;
}

static bool read_line(table *table, char *line) {
    char *fields[FIELDS_MAX], *row[COLUMNS];
    if (!table->line++ && !strncmp(line, "\xef\xbb\xbf", 3)) line += 3;
    for (size_t size = strlen(line); size && strchr("\r\n", line[size - 1]);)
        line[--size] = '\0';
    if (!line[strspn(line, " \t")]) return true;
    size_t count = split(line, "\t", true, fields);
    if (!table->width) return read_header(table, fields, count);
    if (count != table->width) {
        fprintf(stderr, "%s:%zu: %zu fields, where the header has %zu\n", table->path, table->line,
                count, table->width);
        return false;
    }
    for (size_t column = 0; column < COLUMNS; column++)
        row[column] = fields[table->position[column]];
    table->rows++;
    table->differing += !row_agrees(row);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: clingo_oracle FILE\n", stderr);
        return 2;
    }
    FILE *file = fopen(argv[1], "r");
    if (!file) {
        perror(argv[1]);
        return 2;
    }
    table table = {.path = argv[1]};
    char *line = NULL;
    size_t capacity = 0;
    bool readable = true;
    while (readable && getline(&line, &capacity, file) >= 0)
        readable = read_line(&table, line);
    if (readable && (ferror(file) || !table.rows)) {
        fprintf(stderr, "%s: %s\n", argv[1], ferror(file) ? "cannot be read" : "has no rows");
        readable = false;
    }
    free(line);
    fclose(file);
    if (!readable) return 2;
    printf("%zu of %zu rows agree\n", table.rows - table.differing, table.rows);
    return table.differing ? 1 : 0;
}
