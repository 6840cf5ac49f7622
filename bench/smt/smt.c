/* gainsay-smt on Z3's C API: one process for many cases, against a fresh one for each. Both run the
 * same cases, with every theory, and go on after failures without shrinking them. */
#include <jansson.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { CASES = 1000, SEEDS = 3 };

typedef struct {
    double cases, cpu_seconds, wall_seconds;
} totals;

static double cpu_of_children(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void measure(totals *sum, int seed, const char *flags) {
    char command[4096];
    snprintf(command, sizeof command,
             "'%s' --no-db --keep-going --shrink-time 1e-9 --seed %d --cases %d %s "
             "--json /dev/fd/3 3>&1 >/dev/null 2>&1",
             TOOL, seed, CASES, flags);
    double started = cpu_of_children(), cases, seconds;
    FILE *pipe = popen(command, "r"); /* NOLINT(cert-env33-c): the command is fixed */
    json_t *report = pipe ? json_loadf(pipe, 0, NULL) : NULL;
    if (pipe) pclose(pipe);
    if (json_unpack(report, "{s:[{s:F, s:F}]}", "tests", "cases", &cases, "seconds", &seconds)) {
        fprintf(stderr, "no report from: %s\n", command);
        exit(1);
    }
    json_decref(report);
    sum->cases += cases;
    sum->wall_seconds += seconds;
    sum->cpu_seconds += cpu_of_children() - started;
}

int main(void) {
    totals reused = {0}, fresh = {0};
    for (int seed = 1; seed <= SEEDS; seed++) {
        measure(&reused, seed, "");
        measure(&fresh, seed, "--isolate");
    }
    double by_cpu[] = {reused.cases / reused.cpu_seconds, fresh.cases / fresh.cpu_seconds};
    double by_wall[] = {reused.cases / reused.wall_seconds, fresh.cases / fresh.wall_seconds};
    printf("%-36s %9s %9s\n", "gainsay-smt on Z3, cases a second", "CPU", "wall");
    printf("%-36s %9.0f %9.0f\n", "one process for many cases", by_cpu[0], by_wall[0]);
    printf("%-36s %9.0f %9.0f\n", "a fresh process for each case", by_cpu[1], by_wall[1]);
    printf("%-36s %8.1fx %8.1fx\n", "ratio", by_cpu[0] / by_cpu[1], by_wall[0] / by_wall[1]);
    return 0;
}
