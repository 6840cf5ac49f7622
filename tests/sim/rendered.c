/* Scenarios are rendered as C, which another process compiles and runs. The argument, if any, is
 * the command that compiles it and the library to link, in place of this build's. */
#include "random_scenario.h"
#include "replay.h"

#include "support/support.h"

enum { SCENARIOS = 60 };

static const char *compiler = COMPILER, *library = LIBRARY;

TEST(rendered_c_gives_an_equal_scenario_and_the_same_trace) {
    enter_scratch();
    FILE *source = fopen("rendered.c", "w");
    const char *expected = "";
    assert_non_null(source);
    fputs("#include \"replay.h\"\n", source);
    for (int i = 0; i < SCENARIOS; i++) {
        gsy_scenario *s = random_scenario((uint64_t)i, i % 2);
        gsy_scenario_print_c(s, formatted("%d of-many", i), source);
        assert_true(gsy_scenario_save(s, formatted("%d.scenario", i)));
        expected = formatted("%s1 %jx\n", expected, (uintmax_t)hash_on_store(s));
        gsy_scenario_free(s);
    }
    fputs("int main(void) {\n", source);
    for (int i = 0; i < SCENARIOS; i++)
        fprintf(source, "    compare_and_run(scenario_%d_of_many(), \"%d.scenario\");\n", i, i);
    fputs("}\n", source);
    assert_int_equal(fclose(source), 0);

    finished run = shell("root='%s'; %s -std=c11 -Wall -Wextra -Wpedantic -Werror rendered.c "
                         "-I\"$root/include\" -I\"$root/tests/sim\" \"$root/tests/sim/replay.c\" "
                         "\"$root/examples/store/replica.c\" '%s' -Wl,-rpath,'%s/lib' && ./a.out",
                         SOURCE_DIR, compiler, library, BUILD_DIR);
    assert_string_equal(run.err, "");
    assert_string_equal(run.out, expected);
}

/* A saved scenario is a regression test only as long as it gives the same run. */
TEST(a_committed_scenario_keeps_its_trace) {
    gsy_scenario *s = gsy_scenario_load(SOURCE_DIR "/tests/sim/every_step.scenario");
    assert_null(gsy_scenario_error(s));
    assert_int_equal(hash_on_store(s), 0xecf4b2e2397cda9f);
    gsy_scenario_free(s);
}

int main(int argc, char **argv) {
    if (argc > 2) compiler = argv[1], library = argv[2];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rendered_c_gives_an_equal_scenario_and_the_same_trace),
        cmocka_unit_test(a_committed_scenario_keeps_its_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
