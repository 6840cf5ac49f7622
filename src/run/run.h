/* The runner: from a command line to results. For each test it replays the saved cases and then
 * searches; each new failure is confirmed, shrunk, confirmed again and reported. */
#ifndef GSY_RUN_H
#define GSY_RUN_H

#include "isolate/isolate.h"
#include "report/report.h"
#include "run/command.h"
#include "store/store.h"

enum { GSY_DEFAULT_TIMEOUT_MS = 5000, GSY_DEFAULT_MEMORY_MB = 4096, GSY_ID_LENGTH = 16 };

/* A budget of fewer cases has none to spare for small ones. */
enum { GSY_ROOMY_CASES = 100 };

typedef struct {
    char *text;
    bool has_matched;
} gsy_known_line;

typedef struct {
    gsy_known_line *lines;
    size_t count, capacity;
} gsy_known_list;

/* ---- settings.c: the command line. Numbers are 0 where it gave none. */

typedef struct {
    const char *program;
    char **patterns;
    size_t pattern_count;
    uint64_t seed, cases, max_steps, timeout_ms, memory_mb, jobs, small_cases;
    uint64_t shard_index, shard_count; /* the index is below the count, which is at least 1 */
    double search_seconds, shrink_seconds;
    const char *replay, *database, *observe, *shard, *known_path, *corpus, *fuzz_input;
    gsy_known_list *known;
    char **left_out; /* the patterns of --skip-rule, ending with NULL */
    size_t left_out_count;
    gsy_float_state program_state;
    gsy_outputs outputs;
    bool has_seed, keep_going, isolate, no_fork, no_database, saved_only, examples, list, help,
        version;
    char *carried; /* the flags that a replay needs too, quoted for a shell */
} gsy_settings;

/* Returns false after printing what is wrong. Free the settings either way. */
bool gsy_settings_parse(gsy_settings *settings, int argc, char **argv);
void gsy_settings_free(gsy_settings *settings);
void gsy_print_help(const gsy_settings *settings);

/* ---- campaign.c: one test's run */

/* The rules or commands that a case has on its threads. */
typedef struct {
    size_t threads, count; /* the first counts those that have steps */
    uint32_t names[8];
} gsy_racers;

typedef struct {
    gsy_failure_kind kind;
    uint64_t site;
    uint32_t culprit;
    gsy_traits traits;
    uint64_t id;
    const char *listing; /* its line in the list of known failures, or NULL */
    bool is_reported;
    gsy_racers racers; /* of the case that was reported */
} gsy_bug;

typedef struct gsy_observer gsy_observer;

typedef struct {
    const gsy_settings *settings;
    const gsy_test *test;
    gsy_result *result;
    gsy_supervisor supervisor;
    gsy_progress progress;
    gsy_observer *observer; /* NULL without --observe */
    bool isolate;
    bool is_guided; /* the search that met the current failure */
    gsy_job finder; /* its job, which ends with that case; the stride is 0 before any */
    bool over;      /* nothing more may run: the test misused the API, or wrecked the record */
    gsy_bug *bugs;  /* those reported, and those met while shrinking */
    size_t bug_count, bug_capacity;
    gsy_execution *waiting; /* met while shrinking and not yet reported */
    size_t waiting_count, waiting_capacity;
    uint64_t earlier_runs;     /* the executions before the current failure was found */
    uint64_t hang_patience_ms; /* once a hang is known: how soon the search gives up on a case */
    gsy_tape *corpus;
    size_t corpus_count;
    gsy_tape *samples; /* with --examples: each case that was its worker's first with some label */
    size_t sample_count, sample_capacity;
    uint64_t kept_cases;
    bool has_score;
    double best_score;
} gsy_campaign;

/* Returns a bit for each pattern of --skip-rule that named a rule. */
uint64_t gsy_run_campaign(const gsy_settings *settings, const gsy_test *test, gsy_result *result);

uint64_t gsy_runs_so_far(const gsy_campaign *campaign); /* by its own supervisor */

/* Whether the campaign can go on after this execution; if not, it has been dealt with. */
bool gsy_survives(gsy_campaign *campaign, gsy_execution *execution);

/* ---- traced.c */

/* Runs a plan in a process of its own, keeping its notes and output. */
void gsy_replay_traced(gsy_campaign *campaign, const gsy_tape *plan, gsy_mode mode,
                       gsy_execution *execution);

/* ---- bugs.c */

bool gsy_is_only_slow(const gsy_campaign *campaign, const gsy_execution *execution);
bool gsy_is_known(const gsy_campaign *campaign, const gsy_execution *execution);
gsy_bug *gsy_find_bug(const gsy_campaign *campaign, const gsy_execution *execution); /* or NULL */
gsy_bug *gsy_remember(gsy_campaign *campaign, const gsy_execution *execution);
uint64_t gsy_failure_id(const gsy_campaign *campaign, const gsy_execution *execution);

/* ---- symptoms.c */

gsy_racers gsy_racers_of(const gsy_campaign *campaign, const gsy_tape *tape);
uint64_t gsy_hash_steps(const gsy_tape *tape); /* the same for any order, on any threads */

/* Whether it is likely to come from the same race as a failure that has been reported. */
bool gsy_repeats_a_race(const gsy_campaign *campaign, const gsy_execution *shrunk);
void gsy_remark_symptom(gsy_campaign *campaign, const gsy_execution *shrunk);

/* ---- budget.c */

typedef struct {
    uint64_t cases, time_ns, longest_ns;
    bool is_timed;       /* the user has not said how many cases to run */
    uint64_t started_ns; /* the search moves it on by the time spent on failures */
} gsy_budget;

/* What all the jobs of a search have done. */
typedef struct {
    uint64_t jobs, attempts, skipped, skipped_ns;
    uint64_t learning_ns; /* the most that one of them has spent so; see gsy_record */
    bool varies, is_exhausted;
} gsy_effort;

gsy_budget gsy_budget_of(const gsy_campaign *campaign);
bool gsy_is_out_of_time(const gsy_budget *budget, gsy_effort effort);
void gsy_doubt_effort(gsy_campaign *campaign, const gsy_budget *budget, gsy_effort effort);

/* ---- saved.c, search.c: the two sources of cases */

void gsy_replay_file(gsy_campaign *campaign);
void gsy_replay_saved(gsy_campaign *campaign);
bool gsy_has_saved_cases(const gsy_settings *settings, const gsy_test *test);
char *gsy_check_regressions(void); /* NULL, or why one cannot be used; the caller frees it */
void gsy_search(gsy_campaign *campaign);

/* ---- corpus.c: around a search. Each worker is offered the corpus, and what it kept is collected.
 */

void gsy_corpus_load(gsy_campaign *campaign);
void gsy_corpus_offer(const gsy_campaign *campaign, const gsy_supervisor *supervisor);
void gsy_corpus_collect(gsy_campaign *campaign, gsy_guide *guide);
void gsy_corpus_close(gsy_campaign *campaign);

/* ---- fuzz.c */

extern const char *gsy_fuzz_target; /* the test that GSY_FUZZ_TARGET names, or NULL */
void gsy_replay_fuzz_input(gsy_campaign *campaign);

/* ---- known.c */

gsy_known_list *gsy_known_parse(const char *text);
void gsy_known_free(gsy_known_list *list);
void gsy_name_unmatched(const gsy_settings *settings, gsy_result *result);

/* Whether --known lists this failure, which is then remembered and never reported. */
bool gsy_is_listed(gsy_campaign *campaign, const gsy_execution *execution);

/* ---- repeat.c */

/* Replays end at the first of the three limits; the time never forbids the first. */
typedef struct {
    uint64_t replays, failures, time_ns;
    const gsy_tape *plan; /* or NULL for the failure's own tape */
    uint64_t patience_ms;
    bool is_saved;
} gsy_repeats;

/* A replay that fails at another site is neither a failure nor a pass. */
typedef struct {
    uint64_t replays, failures, passes;
} gsy_odds;

/* For a case that has both failed and passed: one that fails once in 50 nearly always shows. */
#define GSY_PATIENT_REPEATS ((gsy_repeats){.replays = 200, .time_ns = 2000 * GSY_MILLISECOND})

bool gsy_may_repeat(const gsy_campaign *campaign);

/* Counts the replays that fail as `failed` did, or in any way if that is NULL. The last of them is
 * left in `again`, unless that is NULL. */
gsy_odds gsy_repeat(gsy_campaign *campaign, const gsy_execution *failed, gsy_repeats terms,
                    gsy_execution *again);

/* Whether a few more replays all fail. Slow ones are fewer, unless `spare_ns` allows for them. */
bool gsy_is_steady(gsy_campaign *campaign, const gsy_execution *failed, uint64_t patience_ms,
                   uint64_t spare_ns);

/* Repeats up to the first failure, for a case that has just passed. */
bool gsy_comes_back(gsy_campaign *campaign, const gsy_execution *failed, gsy_repeats terms,
                    gsy_execution *again);

/* ---- confirm.c */

#define GSY_FLAKY_HEADLINE "flaky: it fails on some replays and passes on others"
#define GSY_ADVICE_ON_CHANCE                                                      \
    "A test must depend on its draws alone: not on clocks, addresses, threads,\n" \
    "other random numbers, or what earlier cases left (see --isolate)."

/* Deals with a failure that was met once. `history` is the search that its worker had run. */
void gsy_confirm(gsy_campaign *campaign, gsy_execution *found, gsy_job history);

/* Whether the execution was void, for what an earlier case had left. Cases are then isolated. */
bool gsy_isolates_after(gsy_campaign *campaign, const gsy_execution *execution);

/* Whether a second try too lacked a processor. The run is then inconclusive. */
bool gsy_is_crowded_out(gsy_campaign *campaign, const gsy_execution *replay);

/* Whether the failure proves nothing, since it came in a spoiled process. The run is then over. */
bool gsy_is_distrusted(gsy_campaign *campaign, const gsy_execution *found);

/* ---- reduce.c */

/* Shrinks and reports a failure that a traced replay has shown, and those met on the way. `file` is
 * where it is saved, or NULL. */
void gsy_reduce(gsy_campaign *campaign, gsy_execution *confirmed, const char *file);

/* ---- vary.c */

/* Says of each node of a shrunk failure whether its value does not matter. The caller frees it.
 * With `is_careful`, each run has a fresh process. */
bool *gsy_find_free_values(gsy_campaign *campaign, const gsy_execution *failure, bool is_careful,
                           uint64_t deadline_ns, bool *is_cut_short);

/* ---- reproduce.c */

/* If the test has `.library`: saves the program as `stem` with a `c` added, or says why not. */
void gsy_save_reproducer(gsy_campaign *campaign, const gsy_execution *execution, const char *stem,
                         gsy_failure *failure);

/* ---- failure.c */

/* The caller frees these. */
char *gsy_headline(const gsy_campaign *campaign, const gsy_execution *execution);
char *gsy_failure_detail(const gsy_campaign *campaign, const gsy_execution *execution,
                         const gsy_failure *failure);

/* Fills in the rest of `failure`, saves the case unless it has a file, and prints it. */
void gsy_report_failure(gsy_campaign *campaign, const gsy_execution *execution,
                        gsy_failure failure);
/* The same, with the result of gsy_find_free_values. */
void gsy_report_shrunk(gsy_campaign *campaign, const gsy_execution *execution, gsy_failure failure,
                       const bool *is_free);

/* ---- observe.c */

bool gsy_clear_observations(const char *path); /* returns false after printing what is wrong */
void gsy_observer_open(gsy_campaign *campaign);
void gsy_observer_close(gsy_observer *observer);

/* A case of the search, and a failure as it is reported. With no observer they do nothing. */
void gsy_observe_case(void *data, const gsy_execution *execution, uint64_t taken_ns);
void gsy_observe_failure(gsy_campaign *campaign, const gsy_tape *tape, const gsy_failure *failure);

/* ---- examples.c */

void gsy_keep_sample(gsy_campaign *campaign, const gsy_tape *tape);
void gsy_find_examples(gsy_campaign *campaign); /* once summarized; frees the samples */

/* ---- summary.c */

/* Copies the tallies into the result; if nothing was `searched`, only doubts and remarks. */
void gsy_summarize(gsy_campaign *campaign, bool searched);

#endif
