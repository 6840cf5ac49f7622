/* The Jansson example finds what docs/findings.md says. */
#include "support/verdict.h"

#include <regex.h>

#define CALL(function) " " function "\\([^)]*\\) "

/* Of each defect's shortest case: a pattern in its trace, and a part of its message or output. */
static const struct {
    const char *trace, *text;
    long long steps;
    size_t faults;
} defects[] = {
    {CALL("json_object_update"), "has the key \"\", which the model lacks", 2, 0},
    {CALL("json_copy"), "has the key \"\", which the model lacks", 2, 0},
    {CALL("json_equal") "-> 1", "== is_equal", 3, 0},
    {CALL("json_copy") "-> object_. FAULT", "lacks the key \"\"", 2, 1},
    {CALL("json_dumps") "-> object_. [^ ]+ 0}\" FAULT", "again equals text", 2, 1},
    {CALL("json_loads") "-> object_. FAULT", "at the key \"\", the real thing has", 2, 1},
    {CALL("json_loads") "did not return FAULT", "lex_unget_unsave", 2, 1},
};
enum { DEFECTS = sizeof defects / sizeof *defects };

static bool has_match(const char *text, const char *pattern) {
    regex_t compiled;
    assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB), 0);
    bool matches = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return matches;
}

static bool shows_defect(verdict failure, size_t i) {
    return failure.steps == defects[i].steps && has_match(failure.trace, defects[i].trace) &&
           occurrences(failure.trace, "FAULT") == defects[i].faults &&
           (strstr(failure.message, defects[i].text) || strstr(failure.output, defects[i].text));
}

/* A failed allocation in json_loads may also damage the heap. What comes of that depends on
 * addresses: any crash or failed check later in the case, or one that no fresh process repeats. */
static bool may_follow_damage(verdict failure) {
    return !strcmp(failure.kind, "flaky") ||
           has_match(failure.trace, CALL("json_loads") "(-> [^ ]+|did not return) FAULT");
}

LONG_TEST(each_defect_is_found_and_shrunk) {
    enter_scratch();
    verdict run = judge(BUILD_DIR "/examples/jansson --no-db --keep-going --seed 1 --cases 6000");
    size_t reports[DEFECTS] = {0};
    for (size_t i = 0; i < run.failure_count; i++) {
        verdict failure = verdict_of(run, 0, i);
        size_t defect = 0;
        while (defect < DEFECTS && !shows_defect(failure, defect))
            defect++;
        if (defect < DEFECTS)
            reports[defect]++;
        else if (!may_follow_damage(failure))
            fail_msg("no known defect: %s\n%s", failure.message, failure.trace);
    }
    for (size_t i = 0; i < DEFECTS; i++)
        if (reports[i] != 1)
            fail_msg("%zu reports of%s in\n%s", reports[i], defects[i].trace, run.out);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_defect_is_found_and_shrunk)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
