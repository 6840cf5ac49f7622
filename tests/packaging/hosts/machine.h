/* Machines for the host frameworks to run. A host defines HOST_ASSERT as its own assertion. */
#include <gainsay/gainsay.h>

#include <signal.h>

static void count_up(gsy_case *t, int *count) { *count += (int)gsy_int(t, "amount", 0, 5); }

GSY_MACHINE(holds, int, .cases = 200);
GSY_RULE(holds, add) { count_up(t, self); }
GSY_INVARIANT(holds, grows) { GSY_CHECK(t, *self >= 0); }

GSY_MACHINE(checks, int);
GSY_RULE(checks, add) { count_up(t, self); }
GSY_INVARIANT(checks, small) { GSY_CHECK(t, *self < 15); }

GSY_MACHINE(crashes, int);
GSY_RULE(crashes, add) { count_up(t, self); }
GSY_INVARIANT(crashes, small) {
    if (*self >= 15) raise(SIGSEGV);
}

GSY_MACHINE(asserts, int, .timeout_ms = 500);
GSY_RULE(asserts, add) { count_up(t, self); }
GSY_INVARIANT(asserts, small) { HOST_ASSERT(*self < 15); }

static int run_machine(const char *name) {
    const char *arguments[] = {"host", name, "--no-db", "--seed", "1"};
    return gsy_main(5, (char **)arguments);
}
