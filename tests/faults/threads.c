/* Allocation faults under the scheduler, which reuses freed blocks itself. */
#include <gainsay/faults.h>

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *forget_to_unlock(void *t) {
    free(malloc(16));
    pthread_mutex_lock(&lock);
    void *memory = NULL;
    GSY_FAILING_ALLOCATIONS(t) { memory = malloc(16); }
    if (!memory) return NULL;
    free(memory);
    pthread_mutex_unlock(&lock);
    return NULL;
}

GSY_TEST(locked_for_good, .scheduled = true) {
    pthread_t threads[2];
    pthread_mutex_init(&lock, NULL);
    for (size_t i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, forget_to_unlock, t);
    for (size_t i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): they leak on purpose */
static void *forget_a_job(void *job) {
    sched_yield();
    if (*(int *)job != 7) free(job);
    return NULL;
}

static __attribute__((noinline)) int *make_job(int value) {
    int *job = malloc(sizeof *job);
    *job = value;
    return job;
}

static void run_job(gsy_case *t) {
    pthread_t thread;
    void *volatile earlier = malloc(sizeof(int));
    free(earlier);
    pthread_create(&thread, NULL, forget_a_job, make_job((int)gsy_int(t, "job", 0, 9)));
    pthread_join(thread, NULL);
}

GSY_TEST(forgetful, .scheduled = true) { run_job(t); }
GSY_TEST(forgetful_freely) { run_job(t); }

static sem_t jobs, results;

static void *serve_for_ever(void *forgets) {
    char *volatile scratch = malloc(100);
    for (;;) {
        sem_wait(&jobs);
        scratch[0] = 1;
        for (int i = 0; forgets && i < 20; i++)
            make_job(i);
        sem_post(&results);
    }
    return NULL;
}

static void use_pool(bool forgets) {
    static pthread_t worker;
    if (!worker) {
        sem_init(&jobs, 0, 0);
        sem_init(&results, 0, 0);
        pthread_create(&worker, NULL, serve_for_ever, forgets ? &worker : NULL);
    }
    sem_post(&jobs);
    sem_wait(&results);
}

GSY_TEST(pool_keeps_a_buffer, .scheduled = true) { use_pool(false); }
GSY_TEST(pool_forgets, .scheduled = true) { use_pool(true); }
/* NOLINTEND(clang-analyzer-unix.Malloc) */

static void *count_after_fault(void *count) {
    if (gsy_fault("point"))
        ++*(int *)count;
    else
        __atomic_add_fetch((int *)count, 1, __ATOMIC_SEQ_CST);
    return NULL;
}

static int count_on_two_threads(void) {
    int count = 0;
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, count_after_fault, &count);
    for (size_t i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    return count;
}

GSY_TEST(swept, .scheduled = true, .sweep_faults = true, .allow_races = "count_after_fault") {
    GSY_CHECK_EQ(t, count_on_two_threads(), 2);
}

GSY_TEST(spared, .scheduled = true, .isolate = true, .cases = 30, .allow_races = "*") {
    GSY_FAILING_ALLOCATIONS(t) { count_on_two_threads(); }
}

static volatile bool is_open, is_torn;

static void *tear_on_fault(void *unused) {
    if (is_open && gsy_fault("point")) is_torn = true;
    is_torn = false;
    return unused;
}

GSY_TEST(faults_between_switches, .scheduled = true) {
    pthread_t other;
    is_open = is_torn = false;
    pthread_create(&other, NULL, tear_on_fault, NULL);
    is_open = true;
    bool was_torn = is_torn;
    pthread_join(other, NULL);
    GSY_CHECK(t, !was_torn);
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
