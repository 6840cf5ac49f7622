#include "harness.h"

#include "os/trap.h"

enum { STALL_NS = 10000000 };

static survey found;
static scenario *current_body;
static gsy_departure departures[GSY_DEPARTURES_MAX];
static size_t departure_count;
static uint64_t run_trace;

void observe(int outcome) {
    found.outcomes |= BIT(outcome);
    found.counts[outcome]++;
    run_trace = gsy_hash(run_trace, (uint64_t)outcome);
}

void require_at(bool condition, int line) {
    if (condition) return;
    found.broken++;
    found.broken_line = line;
}

static void *call_function(void *argument) {
    scenario *function;
    memcpy(&function, &argument, sizeof function);
    function();
    return NULL;
}

pthread_t spawn(scenario *function) {
    pthread_t thread;
    void *argument;
    memcpy(&argument, &function, sizeof argument);
    require(pthread_create(&thread, NULL, call_function, argument) == 0);
    return thread;
}

void run_together(scenario *const *functions) {
    pthread_t threads[16];
    size_t count = 0;
    for (; functions[count]; count++)
        threads[count] = spawn(functions[count]);
    for (size_t i = 0; i < count; i++)
        require(pthread_join(threads[i], NULL) == 0);
}

static void call_body(void *unused GSY_UNUSED_) { current_body(); }

static void on_departure(void *unused GSY_UNUSED_, const gsy_departure *departure) {
    departures[departure_count++] = *departure;
}

static void on_step(void *unused GSY_UNUSED_, const gsy_moment *moment, gsy_wake wake) {
    run_trace = gsy_hash(gsy_hash(run_trace, moment->thread * 4 + wake), (uintptr_t)moment->site);
}

static void on_fault(void *unused GSY_UNUSED_, gsy_thread_error fault, const char *message) {
    found.faults++;
    found.fault = fault;
    FILE *out = fmemopen(found.explanation, sizeof found.explanation, "w");
    fputs(message, out);
    if (fault == GSY_THREADS_DEADLOCK || fault == GSY_THREADS_LIVELOCK) gsy_explain_waits(out);
    fclose(out);
}

static void on_doubt(void *unused GSY_UNUSED_, const char *reason GSY_UNUSED_) { found.doubts++; }

static uint64_t run_once(gsy_schedule schedule) {
    schedule.stall_ns = STALL_NS;
    schedule.body = call_body;
    schedule.stepped = on_step;
    schedule.failed = on_fault;
    schedule.doubted = on_doubt;
    run_trace = 0;
    found.abandoned += gsy_schedule_run(&schedule).abandoned;
    return run_trace;
}

static void begin_survey(scenario *body) {
    found = (survey){0};
    current_body = body;
    gsy_trap_is_stale = true; /* cmocka sets handlers for each test */
    gsy_forget_profile();
}

survey run_unscheduled(scenario *body) {
    begin_survey(body);
    body();
    return found;
}

survey follow(scenario *body, const gsy_departure *plan, size_t count) {
    begin_survey(body);
    run_once((gsy_schedule){
        .strategy = &gsy_replay_strategy, .departures = plan, .departure_count = count});
    return found;
}

typedef struct {
    uintptr_t start;
    char *marks;
    size_t size;
} race_map;

static void mark_race(void *context, const gsy_race *race) {
    const race_map *map = context;
    for (size_t i = 0; i < race->later.size; i++) {
        size_t at = -race->later.object + i - map->start;
        require(at < map->size);
        if (at < map->size && map->marks[at] != 'w')
            map->marks[at] = race->later.operation == GSY_OP_READ ? 'r' : 'w';
    }
}

void mark_races(scenario *body, const void *start, char *marks, size_t size) {
    race_map map = {(uintptr_t)start, memset(marks, '.', size), size};
    begin_survey(body);
    run_once((gsy_schedule){.strategy = &gsy_replay_strategy, .raced = mark_race, .context = &map});
    assert_sound(found);
}

survey explore(scenario *body, uint32_t preemptions) {
    begin_survey(body);
    gsy_start_exploring(preemptions, false);
    do {
        run_once((gsy_schedule){.strategy = &gsy_exhaustive_strategy});
        found.runs++;
    } while (gsy_explore_further());
    assert_false(gsy_exploration_has_gaps());
    return found;
}

survey sample(scenario *body, const gsy_strategy *strategy, size_t runs, bool real_threads) {
    begin_survey(body);
    for (; found.runs < runs; found.runs++) {
        departure_count = 0;
        uint64_t trace = run_once((gsy_schedule){.strategy = strategy,
                                                 .seed = gsy_mix(found.runs),
                                                 .real_threads = real_threads,
                                                 .departed = on_departure});
        found.trace = gsy_hash(found.trace, trace);
        survey before = found;
        assert_int_equal(trace, run_once((gsy_schedule){.strategy = &gsy_replay_strategy,
                                                        .departures = departures,
                                                        .departure_count = departure_count}));
        found = before;
    }
    return found;
}

void assert_outcomes(scenario *body, uint64_t outcomes) {
    survey explored = explore(body, 2), sampled = sample(body, NULL, 1000, false);
    assert_sound(explored);
    assert_sound(sampled);
    assert_int_equal(explored.outcomes, outcomes);
    assert_int_equal(sampled.outcomes, outcomes);
    survey real = sample(body, NULL, 10, true);
    assert_sound(real);
    assert_int_equal(real.trace, sample(body, NULL, 10, false).trace);
}

void assert_fault(scenario *body, gsy_thread_error fault, const char *text) {
    survey explored = explore(body, 1);
    assert_int_equal(explored.broken_line, 0);
    assert_true(explored.faults > 0);
    assert_int_equal(explored.fault, fault);
    assert_contains(explored.explanation, text);
}

typedef struct {
    int line;
    long value;
} answer;

static struct {
    answer answers[2048];
    size_t count, reached;
    bool recording;
    scenario *body;
    char difference[128];
} agreement;

void compare_at(long value, int line) {
    size_t at = agreement.reached++;
    if (at >= GSY_COUNT(agreement.answers)) abort();
    if (agreement.recording) agreement.answers[agreement.count++] = (answer){line, value};
    answer real = at < agreement.count ? agreement.answers[at] : (answer){0};
    if ((real.line != line || real.value != value) && !*agreement.difference)
        snprintf(agreement.difference, sizeof agreement.difference,
                 "answer %zu is %ld at line %d, but from libc %ld at line %d", at, value, line,
                 real.value, real.line);
}

static void give_all_answers(void) {
    agreement.reached = 0;
    agreement.body();
    compare_at(0, 0);
}

void assert_agrees(scenario *body) {
    agreement.body = body;
    agreement.count = 0;
    *agreement.difference = 0;
    agreement.recording = true;
    assert_sound(run_unscheduled(give_all_answers));
    assert_true(agreement.count > 1);
    agreement.recording = false;
    survey surveys[] = {follow(give_all_answers, NULL, 0),
                        sample(give_all_answers, NULL, 40, false),
                        sample(give_all_answers, NULL, 2, true)};
    assert_string_equal(agreement.difference, "");
    for (size_t i = 0; i < GSY_COUNT(surveys); i++)
        assert_sound(surveys[i]);
    assert_int_equal(surveys[1].doubts, 0);
}
