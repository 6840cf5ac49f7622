/* Time per step as cases and pools grow, and resident memory as cases go by. */
#include "queue.h"

#include <gainsay/gainsay.h>

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 5, STEPS_A_ROUND = 20000000, OBJECTS = 10000, SAMPLES = 5, FIRST_SAMPLE = 1000 };

/* Shared with the worker. */
static struct {
    uint64_t steps, stepping_ns, cases, next_sample;
    size_t samples;
    double worker_mb[SAMPLES], supervisor_mb[SAMPLES];
} * seen;

static double resident_mb(pid_t process) {
    char path[40], line[200], *rest;
    snprintf(path, sizeof path, "/proc/%d/statm", (int)process);
    FILE *in = fopen(path, "r");
    if (!in || !fgets(line, sizeof line, in)) err(1, "%s", path);
    fclose(in);
    strtol(line, &rest, 10);
    return strtod(rest, NULL) * (double)sysconf(_SC_PAGESIZE) / (1 << 20);
}

static void end_case(uint64_t steps) {
    seen->steps += steps;
    if (++seen->cases != seen->next_sample) return;
    seen->worker_mb[seen->samples] = resident_mb(getpid());
    seen->supervisor_mb[seen->samples++] = resident_mb(getppid());
    seen->next_sample *= 10;
}

GSY_TEARDOWN(queue) { end_case(self->steps); }

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* The pool keeps the size that setup gives it. Filling it takes far longer than 50 steps do, so the
 * worker times the steps alone. */
static size_t pool_size;
static int32_t objects[OBJECTS];

struct store {
    gsy_pool *pool;
    uint64_t steps, started_ns;
};

GSY_MACHINE(pool, struct store);

GSY_SETUP(pool) {
    self->pool = gsy_pool_new(t, "object");
    for (size_t i = 0; i < pool_size; i++)
        gsy_pool_add(self->pool, &objects[i]);
    self->started_ns = now_ns();
}
GSY_RULE(pool, write) {
    int32_t *object = gsy_pool_pick(self->pool);
    *object = (int32_t)gsy_int(t, "value", 0, 1000);
    self->steps++;
}
GSY_RULE(pool, read) {
    const int32_t *object = gsy_pool_pick(self->pool);
    GSY_CHECK(t, *object <= 1000);
    self->steps++;
}
GSY_RULE(pool, replace) {
    gsy_pool_add(self->pool, gsy_pool_take(self->pool));
    self->steps++;
}
GSY_TEARDOWN(pool) {
    uint64_t ended_ns = now_ns(), clock_ns = now_ns() - ended_ns;
    seen->stepping_ns += ended_ns - self->started_ns - clock_ns;
    end_case(self->steps);
}

static double cpu_seconds(int whose) {
    struct rusage used;
    getrusage(whose, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

/* Returns the CPU time, the worker's included. The runner's own summary is not shown. */
static double run(char *test, long max_steps, long cases) {
    char steps_text[24], cases_text[24];
    snprintf(steps_text, sizeof steps_text, "%ld", max_steps);
    snprintf(cases_text, sizeof cases_text, "%ld", cases);
    char *argv[] = {"bench_scaling", test,       "--no-db", "--seed",   "1",
                    "--max-steps",   steps_text, "--cases", cases_text, NULL};
    fflush(stdout);
    int terminal = dup(STDOUT_FILENO), nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    seen->steps = seen->stepping_ns = seen->cases = 0;
    double started = cpu_seconds(RUSAGE_SELF) + cpu_seconds(RUSAGE_CHILDREN);
    int status = gsy_main(sizeof argv / sizeof *argv - 1, argv);
    double ended = cpu_seconds(RUSAGE_SELF) + cpu_seconds(RUSAGE_CHILDREN);
    fflush(stdout);
    dup2(terminal, STDOUT_FILENO);
    close(terminal);
    close(nowhere);
    if (status) errx(1, "the test %s did not pass", test);
    return ended - started;
}

/* The best of several rounds. With no objects it is the queue, and the whole run is timed. */
static double step_ns(size_t object_count, long max_steps) {
    long cases = STEPS_A_ROUND / (max_steps + (long)object_count / 2);
    double best = 0;
    pool_size = object_count;
    for (int round = 0; round < ROUNDS; round++) {
        double seconds = run(object_count ? "pool" : "queue", max_steps, cases);
        double ns =
            (object_count ? (double)seen->stepping_ns : seconds * 1e9) / (double)seen->steps;
        if (!round || ns < best) best = ns;
    }
    return best;
}

static void show_times(void) {
    printf("%-24s %10s %18s %18s\n", "CPU ns a step", "queue", "pool of 10", "pool of 10,000");
    for (long max_steps = 50; max_steps <= 50000; max_steps *= 10)
        printf("  up to %5ld steps %15.1f %18.1f %18.1f\n", max_steps, step_ns(0, max_steps),
               step_ns(10, max_steps), step_ns(OBJECTS, max_steps));
}

static void show_memory(void) {
    long cases = FIRST_SAMPLE;
    seen->next_sample = FIRST_SAMPLE;
    run("queue", 70, 10000000);
    printf("%-24s %10s %18s %18s\n", "Resident MB, queue", "worker", "supervisor", "together");
    for (size_t i = 0; i < seen->samples; i++, cases *= 10)
        printf("  after %8ld cases %12.2f %18.2f %18.2f\n", cases, seen->worker_mb[i],
               seen->supervisor_mb[i], seen->worker_mb[i] + seen->supervisor_mb[i]);
    seen->next_sample = 0;
}

int main(void) {
    seen = mmap(NULL, sizeof *seen, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (seen == MAP_FAILED) err(1, "mmap");
    show_memory();
    putchar('\n');
    show_times();
    return 0;
}
