/* The same search with one job and with two, by the clock on the wall. Two shards in processes that
 * share nothing show how much of a second core the machine has to give. */
#include "queue.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 7 };

typedef struct {
    const char *name;
    char *flags[2]; /* one for each process */
    double seconds[ROUNDS];
} way;

static void start_search(char *flag) {
    char *argv[] = {"bench_jobs", "--no-db", "--seed=1", "--cases=2000000", flag, NULL};
    pid_t child = fork();
    if (child < 0) err(1, "fork");
    if (child) return;
    if (!freopen("/dev/null", "w", stdout)) err(1, "/dev/null");
    _exit(gsy_main(sizeof argv / sizeof *argv - 1, argv));
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double time_search(const way *how) {
    double start = now();
    for (size_t i = 0; i < 2 && how->flags[i]; i++)
        start_search(how->flags[i]);
    for (int status; wait(&status) > 0;)
        if (status) errx(1, "the search with %s did not pass", how->name);
    return now() - start;
}

static int by_value(const void *left, const void *right) {
    const double *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

int main(void) {
    way ways[] = {{.name = "one job", .flags = {"--jobs=1"}},
                  {.name = "two jobs", .flags = {"--jobs=2"}},
                  {.name = "two shards", .flags = {"--shard=1/2", "--shard=2/2"}}};
    enum { WAYS = sizeof ways / sizeof *ways };
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < WAYS; i++)
            ways[i].seconds[round] = time_search(&ways[i]);
    printf("2,000,000 cases of the queue, median of %d\n%14s %9s %14s\n", ROUNDS, "", "seconds",
           "times one job");
    for (size_t i = 0; i < WAYS; i++) {
        qsort(ways[i].seconds, ROUNDS, sizeof(double), by_value);
        double median = ways[i].seconds[ROUNDS / 2];
        printf("  %-12s %9.3f %14.2f\n", ways[i].name, median,
               ways[0].seconds[ROUNDS / 2] / median);
    }
    return 0;
}
