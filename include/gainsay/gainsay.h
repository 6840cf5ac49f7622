/* gainsay: stateful property testing for C.
 *
 * A test draws values, acts on them and checks the result. gainsay runs it on many generated cases,
 * each watched from another process, and shrinks a case that fails to the simplest one that fails
 * in the same place. README.md has a whole example; docs/ has the manual.
 *
 * Labels and names are copied or used at once, so any string will do. Memory that a function here
 * hands to a test lasts until the case ends and is never freed by the test. A call that breaks a
 * rule stated here ends the run with a message and exit status 2. */
#ifndef GAINSAY_GAINSAY_H
#define GAINSAY_GAINSAY_H

#include <gainsay/api.h>
#include <gainsay/call_sugar.h>
#include <gainsay/check_sugar.h>
#include <gainsay/draws.h>
#include <gainsay/machine_sugar.h>
#include <gainsay/sugar.h>

/* ---- Declaring tests ------------------------------------------------------------------------ */

/* The options of the macros below. Zero is the default; the runner's flags override them. One that
 * would mean nothing where it stands is refused. */
typedef struct gsy_options {
    size_t size;
    uint64_t cases;      /* how many cases to try (default: 20,000, or as many as fit in 5 s) */
    uint64_t max_steps;  /* the most steps in one case (default 100) */
    uint64_t timeout_ms; /* how long a step may go on with no progress (default 5,000) */
    uint64_t weight;     /* of a rule: how often it is picked, relative to others (default 1) */
    uint64_t order;      /* the place among tests, rules or invariants; the macros set it */
    bool isolate;        /* run each case in a fresh process, for code with global state */
    bool scheduled;      /* run threads under the controlled scheduler of gainsay-sched */
    bool nested;         /* of a machine or model: it is no test, and runs only inside one */

    /* Of a test with faults; see gainsay/faults.h. */
    bool lasting_faults; /* a fault may also go on failing for the rest of its step */
    bool sweep_faults;   /* run each case with no fault, then once for each fault point */

    /* Of a model or a scheduled machine with threads; see docs/models.md and docs/machines.md. */
    uint64_t threads;      /* run steps on 2 up to this many threads, at most 8 */
    uint64_t thread_steps; /* the most steps on each of them (default 4) */
    const char *role;      /* of a rule or command: all of one role run on one thread, no other's */

    /* Of a model and its commands; see gainsay/model.h. */
    uint64_t repeats; /* how often free-running threads run each new program (default 8) */
    uint64_t refs;    /* of a command: how many references it makes */

    /* Of a scheduled test; see docs/scheduler.md. */
    bool real_threads;    /* schedule real threads even where there are fibers */
    bool exhaustive;      /* try every schedule of each input, up to `preemptions` */
    uint64_t preemptions; /* (default 2) */
    uint64_t stall_ms;    /* a thread that could run is held up for less than this (default 10) */

    /* For code, such as a solver, that may rightly be slow, or vary with what it did before. */
    bool skip_slow;  /* a case that stalls for `timeout_ms` is counted as discarded */
    bool skip_flaky; /* a failure that does not repeat only makes the run inconclusive */

    bool may_idle;      /* of a rule, a command or what is nested: it need never run */
    uint64_t memory_mb; /* the most memory that a case may use, in MiB (default 4,096) */

    /* Of a scheduled test; see docs/races.md. */
    const char *allow_races; /* at these functions, files, lines or variables */
    bool seq_cst;            /* take every atomic operation for sequentially consistent */

    /* Of a test with a disk; see gainsay/disk.h. */
    bool strict_posix; /* a power loss may do all that POSIX allows, and not only what Linux does */
    uint64_t sector_size; /* a write is torn only at multiples of this (default 512) */

    /* For GSY_CALL: the headers and the arguments of cc that its calls need, as "zlib.h -lz". */
    const char *library;
} gsy_options;

/* GSY_TEST(name, options...) { body }   A property. The body sees `gsy_case *t`. */

/* GSY_MACHINE(name, type, options...);   A test whose state is one `type`, zeroed for each case,
 * and in C++ constructed and destroyed. A case is its setup, a sequence of its rules, and its
 * teardown. The bodies of its parts see `t` and `type *self`. */

/* GSY_SETUP(machine) { body }
 * GSY_TEARDOWN(machine) { body }
 * Teardown also runs after a failed check or a discarded case, even if setup did not finish. */

/* GSY_RULE(machine, name, options...) { body }
 * GSY_RULE_IF(machine, name, condition, options...) { body }
 * The condition sees `self`. It may be evaluated any number of times, so it must change nothing. */

/* GSY_WEIGHT(machine, rule) { return ...; }   How often the rule is picked in the state `self`,
 * relative to others, in place of `.weight`; 0 is never. Like a condition, it must change nothing.
 * For a model's command it sees `model` instead. */

/* GSY_INVARIANT(machine, name) { body }
 * Invariants run in the order they were declared, after setup and after every step. */

/* Runs a machine as part of another test, on `*state`, or on a new state if that is NULL. */
#define GSY_RUN(t, machine, state) GSY_RUN_(t, machine, state)

/* GSY_REGRESSION(the contents of a saved .case file);   Its test tries it first on every run. */
#define GSY_REGRESSION(...) GSY_REGRESSION_(#__VA_ARGS__, GSY_COUNTER_)

/* Runs the declared tests as the command line says. Returns the exit status: 0 passed, 1 a failure
 * was found, 2 bad usage or misuse of this API, 3 inconclusive. */
GSY_API int gsy_main(int argc, char **argv);

/* ---- Drawing values ------------------------------------------------------------------------- */

/* gainsay/draws.h has more: text by a pattern or a grammar, orders, subsets, dates and times.
 *
 * Bounds are inclusive and may depend on state. Bounds, powers of two and near-copies of earlier
 * values come up often, except that a range of up to eight values is drawn from evenly. Values
 * shrink toward zero, and to positive before negative. */
GSY_API int64_t gsy_int(gsy_case *t, const char *label, int64_t min, int64_t max);
GSY_API uint64_t gsy_uint(gsy_case *t, const char *label, uint64_t min, uint64_t max);
GSY_API bool gsy_bool(gsy_case *t, const char *label);

/* An infinite bound allows that infinity. Only the `any` forms draw NaN. */
GSY_API double gsy_double(gsy_case *t, const char *label, double min, double max);
GSY_API float gsy_float(gsy_case *t, const char *label, float min, float max);
GSY_API double gsy_any_double(gsy_case *t, const char *label);
GSY_API float gsy_any_float(gsy_case *t, const char *label);

/* The index of one of `count` names; it shrinks toward the first. `weights` may be NULL, for even
 * chances. A name of weight 0 is never chosen. */
GSY_API size_t gsy_choice(gsy_case *t, const char *label, size_t count, const char *const *names,
                          const uint32_t *weights);
/* GSY_CHOICE(t, "colour", "red", "green", "blue") */
#define GSY_CHOICE(t, label, ...) GSY_CHOICE_(t, label, __VA_ARGS__)

/* Between `min` and `max` bytes; their number goes to `*size`. */
GSY_API uint8_t *gsy_bytes(gsy_case *t, const char *label, size_t min, size_t max, size_t *size);

/* A string of `min` to `max` characters: any but NUL, in UTF-8, or those of a UTF-8 `alphabet`.
 * Characters shrink toward `a`, or toward the first of the alphabet. */
GSY_API char *gsy_text(gsy_case *t, const char *label, size_t min, size_t max);
GSY_API char *gsy_text_from(gsy_case *t, const char *label, const char *alphabet, size_t min,
                            size_t max);

/* Fill `items`, which has room for `max_count`, and return how many were drawn. Integers may have
 * any `item_size` of 1, 2, 4 or 8 bytes that holds the bounds. */
GSY_API size_t gsy_int_array(gsy_case *t, const char *label, void *items, size_t item_size,
                             size_t min_count, size_t max_count, int64_t min, int64_t max);
GSY_API size_t gsy_uint_array(gsy_case *t, const char *label, void *items, size_t item_size,
                              size_t min_count, size_t max_count, uint64_t min, uint64_t max);
GSY_API size_t gsy_double_array(gsy_case *t, const char *label, double *items, size_t min_count,
                                size_t max_count, double min, double max);

/* GSY_EACH(t, label, min, max) { body }   Runs the body a drawn number of times. Shrinking deletes
 * and moves whole passes. It nests, and break, continue and return work as in any loop. */
#define GSY_EACH(t, label, min, max) GSY_EACH_(t, label, min, max, GSY_COUNTER_)

/* GSY_GROUP(t, label);   Makes one unit of the draws from here to the end of the block. As the
 * first line of a recursive generator, it keeps trees finite and lets shrinking replace a tree by
 * one of its subtrees. Make the generator's simplest choice its base case. */
#define GSY_GROUP(t, label) GSY_GROUP_(t, label, GSY_COUNTER_)

/* ---- Pools: objects that one step makes and later steps use ---------------------------------- */

typedef struct gsy_pool gsy_pool;

GSY_API gsy_pool *gsy_pool_new(gsy_case *t, const char *label);
GSY_API void gsy_pool_add(gsy_pool *pool, void *object);

/* Both draw an object; with none to draw, they fail an assumption. Take also removes it, and the
 * last object moves to its index. A step that is rejected puts back what it took. */
GSY_API void *gsy_pool_pick(gsy_pool *pool);
GSY_API void *gsy_pool_take(gsy_pool *pool);

/* Like gsy_pool_pick, among the objects that `accept` returns true for. */
GSY_API void *gsy_pool_pick_if(gsy_pool *pool, bool (*accept)(const void *object, void *data),
                               void *data);

/* Pop removes the objects added since the matching push. */
GSY_API void gsy_pool_push(gsy_pool *pool);
GSY_API void gsy_pool_pop(gsy_pool *pool);

/* These draw nothing. */
GSY_API size_t gsy_pool_size(const gsy_pool *pool);
GSY_API void *gsy_pool_at(const gsy_pool *pool, size_t index);

/* ---- Checking ------------------------------------------------------------------------------- */

/* A failed check ends the case at once. Each operand is evaluated once.
 *
 * GSY_CHECK(t, condition)
 * GSY_CHECK(t, condition, format, values...)   The message is evaluated only if the check fails. */
#define GSY_CHECK(t, ...) GSY_CHECK_FORM_(__VA_ARGS__)(t, #__VA_ARGS__, __VA_ARGS__)
#define GSY_FAIL(t, ...) gsy_check_says_(t, GSY_SITE_(""), __VA_ARGS__)

/* Compares two numbers by value (-1 equals no unsigned number, and NaN nothing) or two pointers,
 * and shows both. Anything else does not compile. */
#define GSY_CHECK_EQ(t, a, b) \
    gsy_check_equal_(t, GSY_SITE_(#a " == " #b), GSY_OPERAND_(a), GSY_OPERAND_(b))

/* Compare the contents of two strings, either of which may be NULL, or of `size` bytes. */
#define GSY_CHECK_TEXT(t, a, b) gsy_check_text_(t, GSY_SITE_(#a " equals " #b), a, b)
#define GSY_CHECK_BYTES(t, a, b, size) gsy_check_bytes_(t, GSY_SITE_(#a " equals " #b), a, b, size)

/* Failures with the same file and line are the same bug. With line 0, `file` is any text that
 * tells bugs apart, and is not shown. */
GSY_API GSY_NORETURN_ void gsy_fail(gsy_case *t, const char *file, int line, const char *format,
                                    ...) GSY_PRINTF_(4, 5);

/* Tells apart the bugs that fail one check. A failure is a known bug only if its case has every
 * trait of that bug's shrunk case. Shrinking drops traits, and adds none. */
GSY_API void gsy_trait(gsy_case *t, const char *name);

/* In a rule, a false condition rejects that step alone, so assume before changing anything.
 * Elsewhere it discards the case. */
static inline void gsy_assume(gsy_case *t, bool condition) {
    if (!condition) gsy_reject_(t);
}

/* ---- Memory and clean-up -------------------------------------------------------------------- */

/* Zeroed memory that lasts for the case. */
GSY_API void *gsy_alloc(gsy_case *t, size_t size) __attribute__((returns_nonnull));

/* Calls `clean_up(data)` when the case ends, after teardown, the latest first. After a crash, an
 * exit or a timeout they run in the dying process, as far as they still can. */
GSY_API void gsy_defer(gsy_case *t, void (*clean_up)(void *data), void *data);

/* ---- Reporting ------------------------------------------------------------------------------ */

/* GSY_CALL(function, arguments...)   Is `function(arguments...)`, with up to 12 of them, each
 * evaluated once. The call shows in the trace with its arguments and result. If the test has
 * `.library`, a failure's calls are saved as a C program; see docs/reproducers.md. */
#define GSY_CALL(...) GSY_CALL_(#__VA_ARGS__, __VA_ARGS__)

/* Add to the trace of the final failure: a line, or the result of the current step. */
GSY_API void gsy_note(gsy_case *t, const char *format, ...) GSY_PRINTF_(2, 3);
GSY_API void gsy_show(gsy_case *t, const char *format, ...) GSY_PRINTF_(2, 3);

/* Appends to a file that is saved beside the final failure's case, with this extension. */
GSY_API void gsy_attach(gsy_case *t, const char *extension, const char *format, ...)
    GSY_PRINTF_(3, 4);

/* Whether the three calls above have any effect in this run. Use it to skip costly formatting, but
 * draw and check the same either way. Where that formatting would move a switch of threads or a
 * fault, and so change how the case ends, it is false in the final run too. */
GSY_API bool gsy_tracing(const gsy_case *t);

/* The summary shows the share of cases that had each label. */
GSY_API void gsy_label(gsy_case *t, const char *name);

/* A label that some case must earn: if the condition never holds, the run is inconclusive.
 * Like gsy_cover, it asks for nothing until it is called, so keep it out of rare branches. */
GSY_API void gsy_sometimes(gsy_case *t, const char *name, bool condition);

/* A label that at least this share of the cases must earn, or the run is inconclusive. That is said
 * only once chance cannot explain the shortfall. Every call for one name gives the same share. */
GSY_API void gsy_cover(gsy_case *t, const char *name, double least_percent, bool condition);

/* ---- Building tests at run time, or inside another framework -------------------------------- */

typedef struct gsy_test gsy_test;
typedef struct gsy_machine gsy_machine;

/* `self` is the machine's state and `data` is what was given with the function. */
typedef void gsy_body(gsy_case *t, void *data);
typedef void gsy_action(gsy_case *t, void *self, void *data);
typedef bool gsy_guard(void *self, void *data);
typedef int64_t gsy_weight(const void *self, void *data); /* from 0 to 2^32 - 1 */

/* `options` may be NULL everywhere. Mistakes in building a test are reported when it is run. */
GSY_API gsy_test *gsy_test_new(const char *name, gsy_body *body, void *data,
                               const gsy_options *options);
GSY_API void gsy_test_free(gsy_test *test);

GSY_API gsy_machine *gsy_machine_new(const char *name, size_t state_size,
                                     const gsy_options *options);
GSY_API void gsy_machine_setup(gsy_machine *machine, gsy_action *setup, void *data);
GSY_API void gsy_machine_teardown(gsy_machine *machine, gsy_action *teardown, void *data);
GSY_API void gsy_machine_rule(gsy_machine *machine, const char *name, gsy_guard *guard_or_null,
                              gsy_action *action, void *data, const gsy_options *options);
GSY_API void gsy_machine_weight(gsy_machine *machine, const char *rule, gsy_weight *weight,
                                void *data);
GSY_API void gsy_machine_invariant(gsy_machine *machine, const char *name, gsy_action *check,
                                   void *data, const gsy_options *options);
GSY_API void gsy_machine_run(gsy_case *t, gsy_machine *machine, void *state);

/* The machine as a test. Freeing that test frees the machine. */
GSY_API gsy_test *gsy_machine_test(gsy_machine *machine);

/* Hands a test to gsy_main, which keeps it until it is freed. */
GSY_API void gsy_register(gsy_test *test);

/* Like gsy_main, for one test. `argv` may be NULL; otherwise argv[0] names the program. */
GSY_API int gsy_run(gsy_test *test, int argc, char **argv);

/* Adds `--name` to the command line and to the replay command of each failure. `argument` names
 * its value in --help, or is NULL if it takes none. `parse` runs before any test, and returns NULL
 * or says what is wrong with the value. The strings must outlast gsy_main. */
GSY_API void gsy_flag(const char *name, const char *argument, const char *help,
                      const char *(*parse)(const char *value, void *data), void *data);

#endif
