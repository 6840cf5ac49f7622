/* Scheduled tests, most with planted bugs, for whole_runs.c to run. */
#include <gainsay/gainsay.h>

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    gsy_case *t;
    int counter, rounds, *block;
    atomic_int flag, *target;
    pthread_mutex_t locks[2];
    pthread_t helper;
    sem_t work, done;
} world;

typedef void *role(void *);

static world *new_world(gsy_case *t) {
    world *w = gsy_alloc(t, sizeof *w);
    w->t = t;
    w->rounds = 1;
    return w;
}

static world *run_roles(world *w, role *first, role *rest, int count) {
    pthread_t threads[16];
    for (int i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, i ? rest : first, w);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return w;
}

static void *add(void *argument) {
    world *w = argument;
    for (int round = w->rounds; round > 0; round--)
        ++*(volatile int *)&w->counter; /* line of the race */
    return NULL;
}

static void *add_locked(void *argument) {
    world *w = argument;
    pthread_mutex_lock(&w->locks[0]);
    add(w);
    pthread_mutex_unlock(&w->locks[0]);
    return NULL;
}

static void count_with(gsy_case *t, role *adder) {
    world *w = new_world(t);
    int threads = (int)gsy_int(t, "threads", 1, 12);
    w->rounds = (int)gsy_int(t, "rounds", 0, 20);
    GSY_CHECK(t, run_roles(w, adder, adder, threads)->counter == threads * w->rounds);
}

GSY_TEST(lost_update, .scheduled = true) { count_with(t, add); }
GSY_TEST(locked_update, .scheduled = true) { count_with(t, add_locked); }

static void *lock_both(world *w, int first) {
    pthread_mutex_lock(&w->locks[first]);
    pthread_mutex_lock(&w->locks[!first]); /* line of the wait */
    pthread_mutex_unlock(&w->locks[0]);
    pthread_mutex_unlock(&w->locks[1]);
    return NULL;
}
static void *lock_forward(void *w) { return lock_both(w, 0); }
static void *lock_backward(void *w) { return lock_both(w, 1); }

GSY_TEST(deadlock, .scheduled = true) { run_roles(new_world(t), lock_forward, lock_backward, 2); }

static void *raise_briefly(void *argument) {
    world *w = argument;
    w->flag = 1;
    w->flag = 0; /* line of the window */
    return NULL;
}
static bool is_raised(void *w) { return ((world *)w)->flag; }

static void *check_flag(void *argument) {
    GSY_CHECK(((world *)argument)->t, !is_raised(argument));
    return NULL;
}
static void *assume_flag(void *w) {
    gsy_assume(((world *)w)->t, !is_raised(w));
    return NULL;
}
static void *abort_on_flag(void *w) {
    if (is_raised(w)) abort();
    return NULL;
}
static void *exit_on_flag(void *w) {
    if (is_raised(w)) exit(0);
    return NULL;
}
static void *crash_on_flag(void *argument) {
    world *w = argument;
    if (is_raised(w)) w->counter = *w->target; /* line of the crash */
    return NULL;
}
static void *hang_on_flag(void *argument) {
    world *w = argument;
    for (bool hangs = is_raised(w); hangs && !*(volatile int *)&w->counter;)
        continue;
    return NULL;
}

static void race_flag(gsy_case *t, role *watcher) {
    run_roles(new_world(t), raise_briefly, watcher, 2);
}

GSY_TEST(thread_checks, .scheduled = true) { race_flag(t, check_flag); }
GSY_TEST(thread_assumes, .scheduled = true) { race_flag(t, assume_flag); }
GSY_TEST(thread_aborts, .scheduled = true) { race_flag(t, abort_on_flag); }
GSY_TEST(thread_exits, .scheduled = true) { race_flag(t, exit_on_flag); }
GSY_TEST(thread_crashes, .scheduled = true) { race_flag(t, crash_on_flag); }
GSY_TEST(thread_hangs, .scheduled = true, .timeout_ms = 200) { race_flag(t, hang_on_flag); }

static void join_helper(void *argument) {
    world *w = argument;
    pthread_join(w->helper, NULL);
    fclose(fopen("cleaned", "w"));
}

GSY_TEST(clean_up_joins, .scheduled = true) {
    world *w = new_world(t);
    pthread_create(&w->helper, NULL, raise_briefly, w);
    gsy_defer(t, join_helper, w);
    abort_on_flag(w);
}

/* A machine whose system has a thread of its own, which is the one to fail. */
GSY_MACHINE(served, world, .scheduled = true);

static void *serve(void *argument) {
    world *w = argument;
    while (sem_wait(&w->work) == 0 && !w->flag) {
        GSY_CHECK(w->t, ++w->counter < 3);
        sem_post(&w->done);
    }
    return NULL;
}

GSY_SETUP(served) {
    self->t = t;
    sem_init(&self->work, 0, 0);
    sem_init(&self->done, 0, 0);
    pthread_create(&self->helper, NULL, serve, self);
}
GSY_RULE(served, request) {
    sem_post(&self->work);
    sem_wait(&self->done);
}
GSY_RULE(served, idle) { gsy_assume(t, gsy_bool(t, "allowed")); }
GSY_TEARDOWN(served) {
    self->flag = 1;
    sem_post(&self->work);
    pthread_join(self->helper, NULL);
    gsy_note(t, "joined");
}

/* It takes two preemptions for the watcher to see the flag up twice and then down. */
static void *raise_twice(void *w) { return raise_briefly(w), raise_briefly(w); }
static void *see_it_flicker(void *w) {
    int changes = 0;
    for (int look = 0; look < 2; look++)
        changes += is_raised(w);
    GSY_CHECK(((world *)w)->t, changes < 2 || is_raised(w));
    return NULL;
}

GSY_TEST(beyond_the_bound, .scheduled = true, .exhaustive = true, .preemptions = 1) {
    run_roles(new_world(t), raise_twice, see_it_flicker, 2);
}
GSY_TEST(within_the_bound, .scheduled = true, .exhaustive = true) {
    run_roles(new_world(t), raise_twice, see_it_flicker, 2);
}
GSY_TEST(exhaustive_with_draws, .scheduled = true, .exhaustive = true, .preemptions = 1) {
    world *w = new_world(t);
    bool locked = gsy_int(t, "value", 0, 7) != 5;
    GSY_CHECK_EQ(t, run_roles(w, add_locked, locked ? add_locked : add, 2)->counter, 2);
}

static void *post_done(void *w) { return sem_post(&((world *)w)->done), NULL; }
static void *await_done(void *argument) {
    world *w = argument;
    struct timespec until = {time(NULL) + 2, 0};
    GSY_CHECK(w->t, sem_timedwait(&w->done, &until) == 0);
    return NULL;
}
static void race_timeout(gsy_case *t) {
    world *w = new_world(t);
    sem_init(&w->done, 0, 0);
    run_roles(w, await_done, post_done, 2);
}

GSY_TEST(long_timeout, .scheduled = true) { race_timeout(t); }
GSY_TEST(long_stall, .scheduled = true, .stall_ms = 5000) { race_timeout(t); }

GSY_TEST(no_threads, .scheduled = true) { GSY_CHECK(t, new_world(t)->rounds); }

GSY_TEST(only_sleeps, .scheduled = true) {
    time_t before = time(NULL);
    sleep(3600);
    GSY_CHECK(t, time(NULL) - before >= 3600);
}

static void leave_behind(gsy_case *t, role *first, role *second) {
    world *w = new_world(t);
    pthread_t thread;
    pthread_create(&w->helper, NULL, first, w);
    pthread_create(&thread, NULL, second, w);
}
static void *tick(void *w) {
    while (!is_raised(w))
        sleep(1);
    return NULL;
}
static void *poll_politely(void *argument) {
    for (world *w = argument; !w->flag; w->counter++)
        sched_yield();
    return NULL;
}
static void *lock_forward_and_tick(void *w) {
    pthread_t thread;
    pthread_create(&thread, NULL, tick, w);
    return lock_forward(w);
}
static void *keep_lock(void *w) { return pthread_mutex_lock(&((world *)w)->locks[0]), NULL; }
static void *await_work(void *w) { return sem_wait(&((world *)w)->work), NULL; }
static void *work_for_ever(void *argument) {
    for (world *w = argument; !w->flag;)
        ++*(volatile int *)&w->counter;
    return NULL;
}
static void *work_and_fail(void *argument) {
    world *w = argument;
    w->rounds = 30000;
    add(w);
    GSY_FAIL(w->t, "it got to the end");
}

GSY_TEST(unjoined_cycle, .scheduled = true) { leave_behind(t, lock_forward, lock_backward); }
GSY_TEST(unjoined_cycle_beside_timer, .scheduled = true) {
    leave_behind(t, lock_forward_and_tick, lock_backward);
}
GSY_TEST(unjoined_keeps_lock, .scheduled = true) { leave_behind(t, keep_lock, add_locked); }
GSY_TEST(unjoined_in_order, .scheduled = true) { leave_behind(t, lock_forward, lock_forward); }
GSY_TEST(unjoined_waiters, .scheduled = true) { leave_behind(t, await_work, tick); }
GSY_TEST(unjoined_poller, .scheduled = true) { leave_behind(t, await_work, poll_politely); }
GSY_TEST(unjoined_long_job, .scheduled = true) { leave_behind(t, work_and_fail, await_work); }
GSY_TEST(unjoined_endless_job, .scheduled = true) { leave_behind(t, work_for_ever, await_work); }

/* Its first input has a few schedules, and the rest far too many. */
GSY_TEST(exhaustive_too_wide, .scheduled = true, .exhaustive = true) {
    static int64_t first;
    int64_t input = gsy_int(t, "input", 1, 1000);
    if (!first) first = input;
    run_roles(new_world(t), add_locked, add_locked, input == first ? 1 : 8);
}
GSY_TEST(exhaustive_narrow, .scheduled = true, .exhaustive = true, .preemptions = 1) {
    run_roles(new_world(t), add_locked, add_locked, (int)gsy_int(t, "threads", 1, 2));
}

/* It takes three times its limit, in real time, and meets points all the while. */
static void *work_slowly(void *argument) {
    world *w = argument;
    w->rounds = 300;
    for (int i = 0; i < 60; i++, add(w))
        poll(NULL, 0, 10);
    return NULL;
}
GSY_TEST(long_schedule, .scheduled = true, .timeout_ms = 200) {
    run_roles(new_world(t), work_slowly, NULL, 1);
}

GSY_TEST(forgets_to_join, .scheduled = true) {
    world w = {.rounds = 1};
    pthread_t thread;
    pthread_create(&thread, NULL, add, &w);
}

GSY_TEST(not_scheduled) {
    GSY_CHECK_EQ(t, run_roles(new_world(t), add_locked, add_locked, 3)->counter, 3);
}

static void *free_block(void *argument) {
    world *w = argument;
    w->flag = 1;
    free(w->block);
    return NULL;
}
static void *use_block(void *argument) {
    world *w = argument;
    if (!w->flag) *w->block = 1; /* line of the use */
    return NULL;
}
GSY_TEST(uses_after_free, .scheduled = true, .allow_races = "free_block") {
    world *w = new_world(t);
    w->block = malloc(sizeof *w->block);
    run_roles(w, use_block, free_block, 2);
}

static void *free_block_once(void *argument) {
    world *w = argument;
    if (!w->flag) free_block(w);
    return NULL;
}
GSY_TEST(frees_twice, .scheduled = true, .allow_races = "free_block") {
    world *w = new_world(t);
    w->block = malloc(sizeof *w->block);
    run_roles(w, free_block_once, free_block_once, 2);
}

static void *grow_block(void *argument) {
    world *w = argument;
    int *grown = realloc(w->block, 100 * sizeof *w->block);
    GSY_CHECK(w->t, grown && *grown == 7);
    w->block = grown;
    return NULL;
}
static void *read_block(void *argument) {
    world *w = argument;
    GSY_CHECK_EQ(w->t, *w->block, 7);
    return NULL;
}
static void race_growth(gsy_case *t, int threads) {
    world *w = new_world(t);
    w->block = malloc(sizeof *w->block);
    *w->block = 7;
    free(run_roles(w, grow_block, read_block, threads)->block);
}
GSY_TEST(reads_after_move, .scheduled = true, .allow_races = "grow_block") { race_growth(t, 2); }
GSY_TEST(moves_alone, .scheduled = true) { race_growth(t, 1); }

/* The count is atomic, so only one preemption shows the bug. Each note would move it. */
static void *add_narrated(void *argument) {
    world *w = argument;
    for (int i = 0; i < 8 && gsy_tracing(w->t); i++)
        gsy_note(w->t, "%d rounds", *(volatile int *)&w->rounds);
    w->flag = w->flag + 1;
    return NULL;
}
GSY_TEST(narrated, .scheduled = true) {
    GSY_CHECK_EQ(t, run_roles(new_world(t), add_narrated, add_narrated, 2)->flag, 2);
}
GSY_TEST(narrated_at_the_end, .scheduled = true) {
    world *w = run_roles(new_world(t), add, add, 1);
    if (gsy_tracing(t)) gsy_note(t, "counted to %d", w->counter);
    GSY_CHECK_EQ(t, w->counter, 2);
}

enum { STRIPES = 40000 };
static pthread_mutex_t *stripes;
static void *add_under_every_lock(void *argument) {
    for (size_t i = 0; i < STRIPES; i++)
        pthread_mutex_lock(&stripes[i]);
    add(argument);
    for (size_t i = 0; i < STRIPES; i++)
        pthread_mutex_unlock(&stripes[i * 7 % STRIPES]);
    return NULL;
}
GSY_TEST(holds_many_locks, .scheduled = true) {
    stripes = gsy_alloc(t, STRIPES * sizeof(pthread_mutex_t));
    world *w = run_roles(new_world(t), add_under_every_lock, add_under_every_lock, 2);
    GSY_CHECK_EQ(t, w->counter, 2);
    for (size_t i = 0; i < STRIPES; i++)
        GSY_CHECK_EQ(t, pthread_mutex_destroy(&stripes[i]), 0);
}

/* This one needs AddressSanitizer. */
static void *create_block(void *argument) {
    world *w = argument;
    if (!w->block) w->block = calloc(1, sizeof *w->block);
    ++*w->block;
    return NULL;
}
GSY_TEST(leaks, .scheduled = true, .allow_races = "create_block") {
    free(run_roles(new_world(t), create_block, create_block, 2)->block);
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
