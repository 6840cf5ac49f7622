/* gainsay called as a library from inside cmocka: tests built at run time, and misuse of the API.
 */
#include "support/support.h"

#include "base/base.h"

#include <gainsay/gainsay.h>

#include <fcntl.h>
#include <float.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

/* Runs the test with its output going to a file, and frees it. */
static finished run_hosted(gsy_test *test) {
    char *arguments[] = {"host", "--no-db", "--seed", "1", "--cases", "2000"};
    enter_scratch();
    fflush(NULL);
    int out = dup(STDOUT_FILENO), err = dup(STDERR_FILENO), file = creat("output", 0666);
    dup2(file, STDOUT_FILENO);
    dup2(file, STDERR_FILENO);
    int status = test ? gsy_run(test, 6, arguments) : gsy_main(6, arguments);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    close(out), close(err), close(file);
    gsy_test_free(test);
    return (finished){status, read_file("output"), ""};
}

static finished run_body(gsy_body *body, void *data) {
    /* An emulator takes its time to fill a case to the limit. */
    gsy_options options = GSY_INIT(gsy_options, .timeout_ms = 120000);
    return run_hosted(gsy_test_new("body", body, data, &options));
}

static jmp_buf host_landing;

static void leave_from_ten(gsy_case *t, void *how) {
    if (gsy_int(t, "x", 0, 1000) < 10) return;
    if (strcmp(how, "crash") == 0) raise(SIGSEGV);
    if (strcmp(how, "assert") == 0) assert_int_equal(1, 2);
    longjmp(host_landing, 1);
}

static void expect_one_counterexample(void *how) {
    finished run = run_body(leave_from_ten, how);
    assert_int_equal(run.status, 1);
    assert_int_equal(occurrences(run.out, "FAIL body"), 1);
    assert_contains(run.out, "x=10\n");
}

static pid_t host;

TEST(a_crash_or_a_host_assertion_is_one_counterexample) {
    expect_one_counterexample("crash");
    expect_one_counterexample("assert");
    if (platform_lacks("longjmp-handlers")) return;
    if (setjmp(host_landing)) _exit(99);
    expect_one_counterexample("jump");
    assert_contains(read_file("output"), "longjmp");
}

TEST(the_next_host_test_runs_once_with_the_hosts_handlers) {
    assert_int_equal(getpid(), host);
    struct sigaction before, after;
    sigaction(SIGINT, NULL, &before);
    expect_one_counterexample("crash");
    sigaction(SIGINT, NULL, &after);
    assert_true(before.sa_handler == after.sa_handler);
}

static bool is_even(const void *object, void *unused) {
    return !unused && *(const int *)object % 2 == 0;
}

static int grow_tree(gsy_case *t, bool leaf_is_true) {
    GSY_GROUP(t, "tree");
    if (gsy_bool(t, "kind") == leaf_is_true) return 1;
    int leaves = 0;
    for (int i = 0; i < 3; i++)
        leaves += grow_tree(t, leaf_is_true);
    return leaves;
}

static void stay_in_range(gsy_case *t, void *unused) {
    (void)unused;
    int64_t a = gsy_int(t, "a", INT64_MIN, INT64_MAX), b = gsy_int(t, "b", a, INT64_MAX);
    int64_t c = gsy_int(t, "c", a, b);
    uint64_t top = gsy_uint(t, "top", 0, UINT64_MAX);
    GSY_CHECK(t, a <= c && c <= b && gsy_uint(t, "u", top / 2, top) - top / 2 <= top - top / 2);

    double zero = gsy_double(t, "zero", 0, 0), low = gsy_double(t, "low", -DBL_MAX, DBL_MAX);
    double high = gsy_double(t, "high", low, DBL_MAX), x = gsy_double(t, "x", low, high);
    float small = gsy_float(t, "small", 0.1F, 0.3F);
    GSY_CHECK(t, zero == 0 && !signbit(zero) && isfinite(low) && isfinite(high));
    GSY_CHECK(t, low <= x && x <= high && small >= 0.1F && small <= 0.3F);
    GSY_CHECK(t, !isnan(gsy_double(t, "wide", -INFINITY, INFINITY)));

    static const char *const names[] = {"never", "rare", "common", "never again"};
    size_t choice = gsy_choice(t, "choice", 4, names, (const uint32_t[]){0, 1, 20, 0});
    GSY_CHECK(t, choice == 1 || choice == 2);
    gsy_sometimes(t, "rare", choice == 1);

    int8_t bytes[9];
    for (size_t i = gsy_int_array(t, "bytes", bytes, 1, 3, 9, -128, -100); i--;)
        GSY_CHECK(t, bytes[i] <= -100);
    const char *text = gsy_text(t, "text", 2, 6), *word = gsy_text_from(t, "word", "xy", 1, 9);
    size_t characters = 0;
    for (size_t length; *text; text += length, characters++)
        GSY_CHECK(t, (length = gsy_utf8_decode(text, strlen(text), &(uint32_t){0})));
    GSY_CHECK(t, characters >= 2 && characters <= 6 && *word && !word[strspn(word, "xy")]);
    GSY_CHECK(t, grow_tree(t, false) > 0 && grow_tree(t, true) > 0);

    int numbers[] = {1, 2, 3, 4};
    gsy_pool *pool = gsy_pool_new(t, "number");
    for (int i = 0; i < 4; i++) {
        if (i == 3) gsy_pool_push(pool);
        gsy_pool_add(pool, &numbers[i]);
    }
    gsy_pool_pop(pool);
    GSY_CHECK_EQ(t, gsy_pool_pick_if(pool, is_even, NULL), &numbers[1]);
    GSY_CHECK_EQ(t, gsy_pool_at(pool, gsy_pool_size(pool) - 1), &numbers[2]);
    GSY_CHECK_EQ(t, ((char *)gsy_alloc(t, 300000))[299999]++, 0);
}

TEST(draws_stay_in_range_and_recursion_ends) {
    assert_contains(run_body(stay_in_range, NULL).out, "PASS");
}

static void nest(gsy_case *t) {
    GSY_GROUP(t, "deeper");
    if (gsy_int(t, "x", 1, 1)) nest(t);
}

static void misbehave(gsy_case *t, void *how) {
    char items[2];
    switch (*(int *)how) {
    case 0: gsy_int(t, "size", 5, -5); break;
    case 1: gsy_uint(t, "size", 5, 4); break;
    case 2: gsy_double(t, "size", NAN, 1); break;
    case 3: gsy_text(t, "name", 3, 2); break;
    case 4: gsy_text_from(t, "name", "a\xff", 0, 1); break;
    case 5: gsy_int_array(t, "items", items, 1, 0, 2, -1, 128); break;
    case 6: gsy_choice(t, "way", 1, (const char *[]){"a"}, (const uint32_t[]){0}); break;
    case 7: gsy_pool_at(gsy_pool_new(t, "file"), 0); break;
    case 8: gsy_alloc(t, SIZE_MAX); break;
    case 9: nest(t); break;
    default:
        while (gsy_int(t, "again", 1, 1)) {
        }
    }
}

static void do_nothing(gsy_case *t, void *self, void *data) { (void)t, (void)self, (void)data; }

static void expect_misuse(finished run, const char *cause) {
    assert_int_equal(run.status, 2);
    assert_contains(run.out, cause);
    assert_lacks(run.out, "PASS");
}

TEST(misuse_names_its_cause) {
    static const char *const causes[] = {"`size`: min 5 is above max -5",
                                         "`size`: min 5 is above max 4",
                                         "a bound is NaN",
                                         "minimum length 3 is above the maximum 2",
                                         "byte 1 of the alphabet",
                                         "do not fit in items of 1 bytes",
                                         "every weight is 0",
                                         "index 0 is past its 0 objects",
                                         "gsy_alloc",
                                         "limit of 4096 nested scopes",
                                         "limit of 8388608 choices"};
    for (int how = 0; how < (int)GSY_COUNT(causes); how++)
        expect_misuse(run_body(misbehave, &how), causes[how]);
}

TEST(mistakes_in_building_are_named_when_the_test_runs) {
    expect_misuse(run_hosted(gsy_machine_test(gsy_machine_new("m", 0, NULL))), "has no rules");
    gsy_machine *machine = gsy_machine_new("m", 0, NULL);
    gsy_machine_rule(machine, "twin", NULL, do_nothing, NULL, NULL);
    gsy_machine_rule(machine, "twin", NULL, do_nothing, NULL, NULL);
    expect_misuse(run_hosted(gsy_machine_test(machine)), "duplicate rule name `twin`");
    gsy_options options = GSY_INIT(gsy_options, .max_steps = 2000000);
    expect_misuse(run_hosted(gsy_test_new("t", misbehave, NULL, &options)), "limit of 1000000");
    options = GSY_INIT(gsy_options, .scheduled = true);
    expect_misuse(run_hosted(gsy_test_new("t", misbehave, NULL, &options)), "gainsay-sched");

    expect_misuse(run_hosted(NULL), "there is no test to run");
    gsy_test *twins[2];
    for (int i = 0; i < 2; i++)
        gsy_register(twins[i] = gsy_test_new("twin", misbehave, NULL, NULL));
    expect_misuse(run_hosted(NULL), "duplicate test name `twin`");
    gsy_test_free(twins[0]);
    gsy_test_free(twins[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_or_a_host_assertion_is_one_counterexample),
        cmocka_unit_test(the_next_host_test_runs_once_with_the_hosts_handlers),
        cmocka_unit_test(draws_stay_in_range_and_recursion_ends),
        cmocka_unit_test(misuse_names_its_cause),
        cmocka_unit_test(mistakes_in_building_are_named_when_the_test_runs),
    };
    host = getpid();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
