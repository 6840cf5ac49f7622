/* cvc5's library is given the same formulas as its binary. */
#include "tool.h"

/* A wrong row in the adapter would make the two disagree, or make one of them complain. */
TEST(the_library_agrees_with_the_binary) {
    static const char *const theories[] = {"bit-vectors,integers,definitions",
                                           "relations,datatypes"};
    enter_scratch();
    for (size_t i = 0; i < sizeof theories / sizeof *theories; i++) {
        verdict run = judge(SMT " --api cvc5 --theories %s --options none --cross-check cvc5 "
                                "--seed 1 --cases 25 --timeout-ms 5000",
                            theories[i]);
        assert_int_equal(run.exit_status, 0);
        assert_true(count_of(run, "sat") > 0 && count_of(run, "unsat") > 0);
    }
}

TEST(an_unknown_library_is_refused) {
    assert_contains(shell(SMT " --api yices").err, "there are z3 and cvc5");
}

TEST(a_misspelt_option_is_named) {
    enter_scratch();
    write_file("a.json", "{\"required\": {\"incremental\": true, \"tlimit-pr\": 100}}");
    assert_contains(shell(SMT " --api cvc5 --profile a.json").err,
                    "refuses the option `tlimit-pr`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_agrees_with_the_binary),
        cmocka_unit_test(an_unknown_library_is_refused),
        cmocka_unit_test(a_misspelt_option_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
