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
static char **command_line;
static smt_theory_set flagged_theories, profiled_theories;
static bool has_solver_flag, has_api_flag, varies_no_options;

/* Returns NULL, or what is wrong. A run must have each theory of --theories, and some theory of a
 * profile's list. */
static const char *find_lacking_theory(void) {
    smt_theory_set wanted = flagged_theories, listed = profiled_theories & ~SMT_BIT(SMT_BOOLEANS);
    if (!wanted && !(listed & smt_common_theories(&panel))) wanted = listed;
    for (size_t i = 0; i < panel.count; i++) {
        const smt_solver *solver = panel.solvers[i];
        smt_theory_set lacking =
            wanted & (solver->profile.missing_theories | solver->gaps.theories);
        if (!lacking) continue;
        smt_complain(&problem,
                     "%s%s%s lacks the theory `%s`; --describe lists those that can be tested",
                     i ? "the second solver, " : "", solver->name, i ? "," : "",
                     smt_theories[__builtin_ctz(lacking)]->name);
        return problem.text;
    }
    return NULL;
}

static bool may_change_solvers(const char *word) {
    static const char *const flags[] = {
        "--solver",         "--api",      "--cross-check", "--profile",
        "--second-profile", "--theories", "--describe"};
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < SMT_COUNT(flags); i++)
        if (length > strlen("--") && strncmp(word, flags[i], length) == 0) return true;
    return false;
}

static const char *find_refused_option(void) {
    for (size_t i = 0; i < panel.count; i++)
        if (!smt_try_options(panel.solvers[i], &problem)) return problem.text;
    return NULL;
}

/* Flags come in any order, so options and theories are judged at the last that bears on them. */
static const char *judge_solvers_at(const char *value) {
    bool is_last = false;
    for (char **word = command_line; *word; word++)
        is_last = value == *word || (strchr(*word, '=') && value == strchr(*word, '=') + 1) ||
                  (is_last && !may_change_solvers(*word));
    if (!is_last) return NULL;
    return find_refused_option() ? problem.text : find_lacking_theory();
}

static bool apply_to(smt_solver *solver, const restriction *wanted) {
    solver->profile.named_theories = 0;
    if (!wanted->apply(&solver->profile, wanted->text, &problem)) return false;
    *(wanted->apply == smt_profile_add_json ? &profiled_theories : &flagged_theories) |=
        solver->profile.named_theories;
    smt_take_listed(solver);
    return true;
}

static const char *restrict_solver(restriction wanted) {
    restriction *kept = *restrictions_end = smt_need(malloc(sizeof *kept));
    *kept = wanted;
    restrictions_end = &kept->next;
    return apply_to(panel.solvers[0], kept) ? NULL : problem.text;
}

static void probe_again(smt_solver *solver) {
    if (solver->probe) solver->probe(solver);
}

static void share_lack_of_options(void) {
    if (varies_no_options && panel.solvers[1])
        smt_profile_limit_options(&panel.solvers[1]->profile, "none", &problem);
}

static const char *seat_solver(smt_solver **seat, smt_solver *solver, const char *value) {
    if (!solver) return problem.text;
    if (*seat) (*seat)->release(*seat);
    *seat = solver;
    panel.count = panel.solvers[1] ? 2 : 1;
    for (const restriction *at = restrictions; at && seat == panel.solvers; at = at->next)
        if (!apply_to(solver, at)) return problem.text;
    share_lack_of_options();
    probe_again(solver);
    return judge_solvers_at(value);
}

static const char two_solvers[] = "give --api or --solver, not both; --cross-check adds a solver";

static const char *parse_solver(const char *command, void *seat) {
    has_solver_flag |= seat == panel.solvers;
    if (has_solver_flag && has_api_flag) return two_solvers;
    return seat_solver(seat, smt_pipe_new(command, &problem), command);
}

static const char *parse_api(const char *name, void *seat) {
    has_api_flag = true;
    if (has_solver_flag) return two_solvers;
    if (strcmp(name, "z3") == 0) return seat_solver(seat, smt_z3_new(), name);
    if (strcmp(name, "cvc5") != 0) return "there are z3 and cvc5; give any other to --solver";
#ifdef SMT_HAS_CVC5
    return seat_solver(seat, smt_cvc5_new(), name);
#else
    return "this build lacks it; install libcvc5-dev and build again, or give --solver cvc5";
#endif
}

static const char *parse_theories(const char *list, void *data) {
    (void)data;
    if (flagged_theories) return "give it once, with commas between the theories";
    const char *fault =
        restrict_solver((restriction){smt_profile_limit_theories, smt_need(strdup(list)), NULL});
    return fault ? fault : judge_solvers_at(list);
}

static const char *parse_without(const char *list, void *data) {
    (void)data;
    return restrict_solver((restriction){smt_profile_exclude, smt_need(strdup(list)), NULL});
}

static const char *parse_options(const char *list, void *data) {
    (void)data;
    varies_no_options |= strcmp(list, "none") == 0;
    share_lack_of_options();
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
    if (fault) {
        free(json);
        return fault;
    }
    fault = restrict_solver((restriction){smt_profile_add_json, json, NULL});
    if (!fault) probe_again(panel.solvers[0]);
    return fault ? fault : judge_solvers_at(path);
}

static const char *parse_second_profile(const char *path, void *data) {
    (void)data;
    if (!panel.solvers[1]) return "give --cross-check first";
    char *json;
    const char *fault = read_profile(path, &json);
    if (!fault && !apply_to(panel.solvers[1], &(restriction){smt_profile_add_json, json, NULL}))
        fault = problem.text;
    if (!fault) probe_again(panel.solvers[1]);
    free(json);
    return fault ? fault : judge_solvers_at(path);
}

static const char *parse_favour(const char *value, void *data) {
    (void)value, (void)data;
    gsy_fsm_favour_unvisited(graph, true);
    return NULL;
}

static void list_operators(const smt_solver *solver, smt_theory_set theories) {
    size_t count;
    const smt_listed_operator *all = smt_operators(&count);
    for (size_t i = 0; i < count; i++)
        if (!(all[i].needs & ~theories) &&
            (solver->gaps.operators[i] || solver->profile.excluded[i]))
            printf(" %s", all[i].op->name);
}

static void list_words(const char *title, const smt_words *words) {
    printf("\n  %s:", title);
    for (size_t i = 0; i < words->count; i++)
        printf(" %s", words->items[i]);
}

static const char *parse_describe(const char *value, void *data) {
    (void)value, (void)data;
    if (find_refused_option()) return problem.text;
    smt_theory_set theories = smt_common_theories(&panel);
    for (size_t i = 0; i < panel.count; i++) {
        const smt_solver *solver = panel.solvers[i];
        printf("%s\n  theories:", solver->name);
        for (size_t theory = 0; theory < SMT_THEORY_COUNT; theory++)
            if (theories & SMT_BIT(theory)) printf(" %s", smt_theories[theory]->name);
        printf("\n  without:");
        list_operators(solver, theories);
        for (smt_verb verb = 0; verb < SMT_VERBS; verb++)
            if (solver->gaps.verbs[verb]) printf(" %s", smt_verb_names[verb]);
        list_words("options", &solver->profile.optional.names);
        list_words("tactics", &solver->profile.tactics);
        putchar('\n');
    }
    exit(0);
}

static void add_flags(void) {
    gsy_flag("solver", "COMMAND", "test this SMT-LIB solver on a pipe, not Z3's C API",
             parse_solver, &panel.solvers[0]);
    gsy_flag("api", "NAME", "test the library of z3 (the default) or cvc5", parse_api,
             &panel.solvers[0]);
    gsy_flag("cross-check", "COMMAND", "a second solver, on a pipe, that must agree", parse_solver,
             &panel.solvers[1]);
    gsy_flag("theories", "LIST", "use only these theories", parse_theories, NULL);
    gsy_flag("without", "LIST", "never use these operators", parse_without, NULL);
    gsy_flag("options", "LIST", "vary only these solver options, or `none`", parse_options, NULL);
    gsy_flag("profile", "FILE", "describe and restrict the solver in JSON", parse_profile, NULL);
    gsy_flag("second-profile", "FILE", "the same for the second solver", parse_second_profile,
             NULL);
    gsy_flag("describe", NULL, "print what the flags before this one would test, and exit",
             parse_describe, NULL);
    gsy_flag("favour-unvisited", NULL, "seek out transitions not yet taken", parse_favour, NULL);
}

int main(int argc, char **argv) {
    panel = (smt_panel){{smt_z3_new()}, 1};
    graph = smt_graph_new(&panel);
    gsy_register(gsy_fsm_test(graph));
    add_flags();
    command_line = argv;
    int status = gsy_main(argc, argv);
    /* The value of another flag may have looked like one that was still to come. */
    if (status != 2 && find_lacking_theory()) {
        fprintf(stderr, "gainsay-smt: %s\n", problem.text);
        status = 2;
    }
    for (size_t i = 0; i < panel.count; i++)
        panel.solvers[i]->release(panel.solvers[i]);
    return status;
}
