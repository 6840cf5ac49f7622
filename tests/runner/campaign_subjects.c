/* Tests for campaigns.c. */
#include <gainsay/gainsay.h>

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void log_line(const char *path, long long first, long long second) {
    int log = open(path, O_WRONLY | O_CREAT | O_APPEND, 0666);
    dprintf(log, "%lld %lld\n", first, second);
    close(log);
}

/* Each case logs what it drew, and some are discarded. */
GSY_TEST(logged) {
    int64_t a = gsy_int(t, "a", INT64_MIN, INT64_MAX), b = gsy_int(t, "b", 0, 7);
    gsy_assume(t, b);
    gsy_label(t, b < 4 ? "low" : "high");
    log_line("cases", a, b);
}

GSY_MACHINE(three_bugs, int, .max_steps = 10);
GSY_RULE(three_bugs, check) { GSY_CHECK(t, gsy_int(t, "x", 0, 1000) != 1000); }
GSY_RULE(three_bugs, crash) {
    if (gsy_int(t, "x", 0, 1000) == 999) raise(SIGSEGV);
}
GSY_RULE(three_bugs, count) { ++*self; }
GSY_INVARIANT(three_bugs, small) { GSY_CHECK(t, *self < 9); }

GSY_TEST(rarely) { gsy_sometimes(t, "zero", !gsy_int(t, "x", 0, 7)); }

GSY_TEST(always_fails) { GSY_FAIL(t, "as ever"); }

GSY_TEST(hangs_once_in_a_while, .timeout_ms = 200) {
    while (gsy_int(t, "x", 0, 100) == 100)
        pause();
}

GSY_TEST(terminates_itself) {
    if (gsy_int(t, "x", 0, 100) >= 5) raise(SIGTERM);
}

GSY_TEST(endless, .timeout_ms = 100000) {
    log_line("workers", getpid(), 0);
    pause();
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
