/* gainsay-smt: a fuzzer for SMT solvers. See docs/smt.md. */
#include "session.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { PROFILE_SIZE_LIMIT = 1 << 20 };

/* A limit on the solver under test. It is kept, in case a later flag names another solver. */
typedef struct restriction {
    bool (*apply)(smt_profile *profile, const char *text, smt_problem *problem);
    char *text;
    struct restriction *next;
} restriction;

static smt_panel panel;
static gsy_fsm *graph;
static restriction *restrictions, **restrictions_end = &restrictions;
static smt_problem problem;

static const char *restrict_solver(restriction wanted) {
    restriction *kept = *restrictions_end = smt_need(malloc(sizeof *kept));
    *kept = wanted;
    restrictions_end = &kept->next;
    return kept->apply(&panel.solvers[0]->profile, kept->text, &problem) ? NULL : problem.text;
}

static const char *seat_solver(const char *command, void *data) {
    smt_solver **seat = data, *solver = smt_pipe_new(command, &problem);
    if (!solver) return problem.text;
    if (*seat) (*seat)->release(*seat);
    *seat = solver;
    panel.count = panel.solvers[1] ? 2 : 1;
    for (const restriction *at = restrictions; at && seat == panel.solvers; at = at->next)
        if (!at->apply(&solver->profile, at->text, &problem)) return problem.text;
    return NULL;
}

static const char *parse_theories(const char *list, void *data) {
    (void)data;
    return restrict_solver((restriction){smt_profile_limit_theories, smt_need(strdup(list)), NULL});
}

static const char *parse_without(const char *list, void *data) {
    (void)data;
    return restrict_solver((restriction){smt_profile_exclude, smt_need(strdup(list)), NULL});
}

static const char *parse_options(const char *list, void *data) {
    (void)data;
    return restrict_solver((restriction){smt_profile_limit_options, smt_need(strdup(list)), NULL});
}

/* Returns NULL, or what is wrong. The caller frees `*json` either way. */
static const char *read_profile(const char *path, char **json) {
    *json = smt_need(calloc(PROFILE_SIZE_LIMIT + 2, 1));
    FILE *file = fopen(path, "r");
    size_t size = file ? fread(*json, 1, PROFILE_SIZE_LIMIT + 1, file) : 0;
    const char *fault = !file || ferror(file)       ? strerror(errno)
                        : size > PROFILE_SIZE_LIMIT ? "it is larger than the limit of 1 MiB"
                        : strlen(*json) != size     ? "it has NUL bytes; save it as UTF-8"
                                                    : NULL;
    if (file) fclose(file);
    if (fault) smt_complain(&problem, "%s: %s", path, fault);
    return fault ? problem.text : NULL;
}

static const char *parse_profile(const char *path, void *data) {
    (void)data;
    char *json;
    const char *fault = read_profile(path, &json);
    if (!fault) return restrict_solver((restriction){smt_profile_add_json, json, NULL});
    free(json);
    return fault;
}

static const char *parse_second_profile(const char *path, void *data) {
    (void)data;
    if (!panel.solvers[1]) return "give --cross-check first";
    char *json;
    const char *fault = read_profile(path, &json);
    if (!fault && !smt_profile_add_json(&panel.solvers[1]->profile, json, &problem))
        fault = problem.text;
    free(json);
    return fault;
}

static const char *parse_favour(const char *value, void *data) {
    (void)value, (void)data;
    gsy_fsm_favour_unvisited(graph, true);
    return NULL;
}

static void add_flags(void) {
    gsy_flag("solver", "COMMAND", "test this SMT-LIB solver on a pipe, not Z3's C API", seat_solver,
             &panel.solvers[0]);
    gsy_flag("cross-check", "COMMAND", "a second solver, on a pipe, that must agree", seat_solver,
             &panel.solvers[1]);
    gsy_flag("theories", "LIST", "use only these theories", parse_theories, NULL);
    gsy_flag("without", "LIST", "never use these operators", parse_without, NULL);
    gsy_flag("options", "LIST", "vary only these solver options, or `none`", parse_options, NULL);
    gsy_flag("profile", "FILE", "describe and restrict the solver in JSON", parse_profile, NULL);
    gsy_flag("second-profile", "FILE", "the same for the second solver", parse_second_profile,
             NULL);
    gsy_flag("favour-unvisited", NULL, "seek out transitions not yet taken", parse_favour, NULL);
}

int main(int argc, char **argv) {
    panel = (smt_panel){{smt_z3_new()}, 1};
    graph = smt_graph_new(&panel);
    gsy_register(gsy_fsm_test(graph));
    add_flags();
    int status = gsy_main(argc, argv);
    for (size_t i = 0; i < panel.count; i++)
        panel.solvers[i]->release(panel.solvers[i]);
    return status;
}
