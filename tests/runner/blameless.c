/* Subjects for verdicts.c: correct code, in a program that has set up its own world. */
#include <gainsay/gainsay.h>

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
int __wrap_clock_gettime(clockid_t clock, struct timespec *now);
int __wrap_clock_gettime(clockid_t clock, struct timespec *now) {
    (void)clock;
    *now = (struct timespec){.tv_sec = 1};
    return 0;
}
pid_t __wrap_getpid(void);
pid_t __wrap_getpid(void) { return 42; }
/* NOLINTEND(bugprone-reserved-identifier) */

GSY_TEST(hangs_at_a_stopped_clock, .timeout_ms = 100) { pause(); }

enum { PAGE_SIZE_AT_MOST = 1 << 16 };
static char *guarded;
static volatile sig_atomic_t reloads;

static void unguard(int number) {
    (void)number;
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): it is a plain system call */
    mprotect(guarded, PAGE_SIZE_AT_MOST, PROT_READ | PROT_WRITE);
}

static void reload(int number) { reloads += number == SIGHUP; }

GSY_TEST(keeps_its_signals, .cases = 20) {
    int before = reloads;
    raise(SIGHUP);
    GSY_CHECK_EQ(t, reloads, before + 1);
    raise(SIGUSR2); /* it is blocked */
    mprotect(guarded, PAGE_SIZE_AT_MOST, PROT_NONE);
    *(volatile char *)guarded = 1;
}

GSY_MACHINE(traps_arithmetic, int, .cases = 200);
GSY_SETUP(traps_arithmetic) {
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
}
GSY_RULE(traps_arithmetic, draw, .weight = 3) {
    double items[4], x = gsy_double(t, "x", -DBL_MAX, DBL_MAX);
    GSY_CHECK_EQ(t, x, x);
    gsy_any_float(t, "any");
    gsy_double_array(t, "items", items, 0, 4, 0, 0x1p-1030);
}
GSY_RULE(traps_arithmetic, look) { GSY_CHECK_EQ(t, fetestexcept(FE_ALL_EXCEPT), 0); }

GSY_MACHINE(slow_steps, int, .cases = 1, .max_steps = 20, .timeout_ms = 300);
GSY_RULE(slow_steps, work) { usleep(25 * 1000); }

GSY_TEST(slow_passes, .cases = 1, .timeout_ms = 300) {
    GSY_EACH (t, "passes", 20, 20) {
        usleep(25 * 1000);
    }
}

static sem_t served;

static void *serve(void *unused) {
    pause();
    sem_post(&served);
    return unused;
}

GSY_TEST(waits_for_service, .timeout_ms = 100) { sem_wait(&served); }

GSY_TEST(gives_up_on_service) { GSY_CHECK(t, sem_timedwait(&served, &(struct timespec){0}) == 0); }

int main(int argc, char **argv) {
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR2);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    signal(SIGHUP, reload);
    signal(SIGSEGV, unguard);
    guarded = mmap(NULL, PAGE_SIZE_AT_MOST, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sem_init(&served, 0, 0);
    if (getenv("SERVES")) pthread_create(&(pthread_t){0}, NULL, serve, NULL);
    if (getenv("TRAPS")) feenableexcept(FE_ALL_EXCEPT);
    return gsy_main(argc, argv);
}
