/* Writing a scenario as a file, or as the C that rebuilds it. */
#include "sim/scenario.h"
#include "store/store.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void gsy_write_groups(FILE *out, const gsy_sim_event *partition) {
    const uint16_t *groups = partition->bytes;
    size_t count = partition->size / sizeof *groups;
    for (size_t group = 0, written = 0; written < count; group++) {
        const char *separator = group ? " | " : "";
        for (size_t node = 0; node < count; node++) {
            if (groups[node] != group) continue;
            fprintf(out, "%s%zu", separator, node);
            separator = " ";
            written++;
        }
    }
}

static bool is_worth_printing(const gsy_scenario_config *config, gsy_setting setting) {
    return setting == GSY_SETTING_NODES ||
           gsy_setting_get(config, setting) != gsy_setting_default(config, setting);
}

/* ---- The file */

static void print_target(FILE *out, const gsy_scenario *s, int target) {
    const char *role = gsy_scenario_role_name(s, target);
    if (role)
        fprintf(out, " %s", role);
    else if (target != GSY_SIM_NOBODY)
        fprintf(out, " %d", target);
}

static void print_scenario_step(FILE *out, const gsy_scenario *s, const gsy_sim_event *step) {
    const gsy_step_form *form = &gsy_step_forms[step->kind];
    fprintf(out, "at %" PRIu64 " %s", step->at_ms, form->name);
    print_target(out, s, step->node);
    print_target(out, s, step->peer);
    if (form->parts & GSY_STEP_HAS_WAYS && step->value == GSY_SIM_ONE_WAY) fputs(" one_way", out);
    if (form->parts & GSY_STEP_HAS_NTH && step->value > gsy_lowest_nth(step->kind))
        fprintf(out, " nth %" PRId64, step->value);
    if (form->parts & GSY_STEP_HAS_OFFSET) fprintf(out, " %" PRId64, step->value);
    if (step->name) fprintf(out, " %s", step->name);
    if (step->bytes) fputc(' ', out);
    if (form->parts & GSY_STEP_HAS_BYTES) gsy_write_c_string(out, step->bytes, step->size);
    if (form->parts & GSY_STEP_HAS_GROUPS) gsy_write_groups(out, step);
    fputc('\n', out);
}

void gsy_scenario_print(const gsy_scenario *s, FILE *out) {
    fputs("gainsay scenario 1\n", out);
    for (gsy_setting setting = 0; setting < GSY_SETTINGS; setting++)
        if (is_worth_printing(&s->config, setting))
            fprintf(out, "%s %" PRIu64 "\n", gsy_setting_name(setting),
                    gsy_setting_get(&s->config, setting));
    if (s->config.ordered) fputs("ordered\n", out);
    if (s->config.harsh_crashes) fputs("harsh_crashes\n", out);
    if (s->config.jitter) fputs("jitter\n", out);
    for (size_t i = 0; i < s->count; i++)
        print_scenario_step(out, s, &s->steps[i].event);
    /* No reader accepts an error, so the steps before a mistake cannot pass for the whole. */
    fputs(s->error ? "error " : "end", out);
    if (s->error) gsy_write_c_string(out, s->error, strlen(s->error));
    fputc('\n', out);
}

bool gsy_scenario_save(const gsy_scenario *s, const char *path) {
    char *text;
    size_t size;
    FILE *out = gsy_text_open(&text, &size);
    gsy_scenario_print(s, out);
    gsy_text_close(out);
    bool saved = gsy_write_atomically(path, text, size);
    free(text); /* free keeps errno */
    return saved;
}

/* ---- C */

static void print_c_name(FILE *out, const char *name) {
    if (!gsy_is_role_name(name, GSY_MIN(strlen(name), 1))) fputs("scenario_", out);
    for (; *name; name++)
        fputc(gsy_is_role_name(name, 1) || (*name >= '0' && *name <= '9') ? *name : '_', out);
}

static void print_c_config(FILE *out, const gsy_scenario_config *config) {
    fputs("    gsy_scenario_config config = GSY_INIT(gsy_scenario_config", out);
    int column = 100;
    for (gsy_setting setting = 0; setting < GSY_SETTINGS; setting++) {
        if (!is_worth_printing(config, setting)) continue;
        uint64_t value = gsy_setting_get(config, setting);
        if (column > 64) column = 0;
        column += fprintf(out, ",%s.%s = %" PRIu64 "%s", column ? " " : "\n        ",
                          gsy_setting_name(setting), value, value > INT64_MAX ? "U" : "");
    }
    if (config->ordered) column += fprintf(out, ", .ordered = true");
    if (config->jitter) column += fprintf(out, ", .jitter = true");
    if (config->harsh_crashes)
        fprintf(out, ",%s.harsh_crashes = true", column > 64 ? "\n        " : " ");
    fputs(");\n", out);
}

/* A role's name could be a keyword or a macro, so its variable has a suffix. */
static void print_c_roles(FILE *out, const gsy_scenario *s) {
    for (size_t index = 0; index < s->role_count; index++) {
        int role = gsy_flip_role((int)index);
        size_t i = 0;
        while (i < s->count && s->steps[i].event.node != role && s->steps[i].event.peer != role)
            i++;
        if (i < s->count)
            fprintf(out, "    int %s_role = gsy_scenario_role(s, \"%s\");\n", s->roles[index],
                    s->roles[index]);
    }
}

static void print_c_target(FILE *out, const gsy_scenario *s, int target) {
    if (target == GSY_SIM_NOBODY) return;
    fputc(',', out);
    print_target(out, s, target);
    if (target < 0) fputs("_role", out);
}

static void print_c_step(FILE *out, const gsy_scenario *s, const gsy_sim_event *step) {
    const gsy_step_form *form = &gsy_step_forms[step->kind];
    bool has_nth = form->parts & GSY_STEP_HAS_NTH && step->value;
    if (has_nth && gsy_is_arming_step(step->kind))
        fprintf(out, "    gsy_scenario_%s_at_nth_write",
                gsy_step_forms[gsy_strike_of(step->kind)].name);
    else
        fprintf(out, "    gsy_scenario_%s", form->name);
    fprintf(out, "(s, %" PRIu64, step->at_ms);
    print_c_target(out, s, step->node);
    print_c_target(out, s, step->peer);
    if (form->parts & GSY_STEP_HAS_WAYS)
        fputs(step->value == GSY_SIM_ONE_WAY ? ", GSY_SIM_ONE_WAY" : ", GSY_SIM_BOTH_WAYS", out);
    if (form->parts & GSY_STEP_HAS_OFFSET || has_nth) fprintf(out, ", %" PRId64, step->value);
    if (step->name) fprintf(out, ", \"%s\"", step->name);
    if (form->parts & GSY_STEP_HAS_BYTES) {
        fputs(", ", out);
        gsy_write_c_string(out, step->bytes, step->size);
        fprintf(out, ", %zu", step->size);
    }
    if (form->parts & GSY_STEP_HAS_GROUPS) {
        fputs(", \"", out);
        gsy_write_groups(out, step);
        fputc('"', out);
    }
    fputs(");\n", out);
}

void gsy_scenario_print_c(const gsy_scenario *s, const char *name, FILE *out) {
    if (s->error) {
        fputs("#error ", out);
        gsy_write_c_string(out, s->error, strlen(s->error));
        fputc('\n', out);
    }
    fputs("static gsy_scenario *", out);
    print_c_name(out, name ? name : "");
    fputs("(void) {\n", out);
    /* C refuses the idle steps that a file may hold. All that one can do is to prolong the run. */
    gsy_scenario_config config = s->config;
    if (s->count && s->steps[s->count - 1].is_idle) config.horizon_ms = gsy_scenario_end_ms(s);
    print_c_config(out, &config);
    fputs("    gsy_scenario *s = gsy_scenario_new(&config);\n", out);
    print_c_roles(out, s);
    for (size_t i = 0; i < s->count; i++)
        if (!s->steps[i].is_idle) print_c_step(out, s, &s->steps[i].event);
    fputs("    return s;\n}\n", out);
}
