/* What a monitor adds to clingo's own time, over the 262,144 models of {a(1..18)}. */
#include "timing.h"

#include <gainsay/clingo.h>

enum { MODELS = 1 << 18, ROUNDS = 15 };
static const char program[] = "{a(1..18)}.";

/* With no callback at all. */
static void solve_alone(void) {
    clingo_control_t *control = NULL;
    clingo_solve_handle_t *handle = NULL;
    clingo_solve_result_bitset_t result = 0;
    require(clingo_control_new((const char *[]){"0"}, 1, NULL, NULL, 20, &control) &&
                clingo_control_add(control, "base", NULL, 0, program) &&
                clingo_control_ground(control, &(clingo_part_t){"base", NULL, 0}, 1, NULL, NULL) &&
                clingo_control_solve(control, 0, NULL, 0, NULL, NULL, &handle) &&
                clingo_solve_handle_get(handle, &result) && clingo_solve_handle_close(handle),
            "clingo failed");
    require((result & clingo_solve_result_exhausted) != 0, "the search was cut short");
    clingo_control_free(control);
}

static void solve_monitored(const gsy_spec *spec) {
    gsy_monitor *monitor = gsy_monitor_new(spec, NULL);
    gsy_conclusion conclusion =
        gsy_clingo_solve(monitor, &GSY_INIT(gsy_clingo_options, .program = program));
    require(conclusion == GSY_SPEC_HOLDS && gsy_monitor_items(monitor) == MODELS,
            gsy_monitor_report(monitor));
    gsy_monitor_free(monitor);
}

int main(void) {
    struct {
        const char *name;
        gsy_spec *spec;
        double best;
    } jobs[] = {
        {"clingo alone", NULL, 0},
        {"all: not(contains x)", gsy_all(gsy_item_not(gsy_clingo_contains("x"))), 0},
        {"exactly half: contains a(1)", gsy_exactly(MODELS / 2, gsy_clingo_contains("a(1)")), 0},
        {"exactly 1: equals {a(1), a(2)}", gsy_exactly(1, gsy_clingo_equals("a(1), a(2)")), 0},
    };
    size_t count = sizeof jobs / sizeof *jobs;
    for (size_t turn = 0; turn < ROUNDS * count; turn++) {
        double started = cpu_seconds();
        if (jobs[turn % count].spec)
            solve_monitored(jobs[turn % count].spec);
        else
            solve_alone();
        keep_best(&jobs[turn % count].best, started);
    }
    printf("%-34s %8s %8s\n", "262,144 models", "CPU ms", "ratio");
    for (size_t i = 0; i < count; i++) {
        printf("%-34s %8.1f %8.2f\n", jobs[i].name, jobs[i].best * 1e3,
               jobs[i].best / jobs[0].best);
        gsy_spec_free(jobs[i].spec);
    }
    return 0;
}
