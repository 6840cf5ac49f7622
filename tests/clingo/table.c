/* The recorded table agrees, and the oracle notices one that does not. */
#include "support/support.h"

#define ORACLE "'" BUILD_DIR "/tests/clingo_oracle'"

static finished run_rows(const char *rows) {
    enter_scratch();
    write_file("rows.tsv", formatted("\xef\xbb\xbfid\tprogram\targs\ttest\tvalue\tmodels_consumed\t"
                                     "before_finish\tsearch_complete\r\n%s",
                                     rows));
    return shell(ORACLE " rows.tsv");
}

TEST(every_recorded_row_agrees) {
    finished run = shell(ORACLE " '" SOURCE_DIR "/tests/clingo/programs.tsv'");
    assert_string_equal(run.out, "103 of 103 rows agree\n");
    assert_int_equal(run.status, 0);
}

TEST(each_kind_of_difference_is_printed) {
    finished run = run_rows("right\t{a}.\t0\tASSERT any contains a\t1\t2\tT!\t1\r\n\r\n"
                            "early\t{a;b}.\t2\tASSERT any true\t1\t1\tT!\t0\n"
                            "value\t{a}.\t0\tASSERT any contains a\t0\t2\tT!\t1\n"
                            "models\t{a}.\t0\tASSERT any contains a\t1\t1\tT!\t1\n"
                            "cut\t{a}.\t\tASSERT all true\t1\t1\tT?\t1\n"
                            "whole\t{a}.\t0\tASSERT all true\t1\t2\tT?\t0\n"
                            "syntax\ta :-\t0\tASSERT any true\t0\t0\tF?\t0\n"
                            "word\ta.\t0\tASSERT most true\t1\t1\tT?\t1\n"
                            "extra\ta.\t0\tASSERT all true true\t1\t1\tT?\t1");
    assert_int_equal(run.status, 1);
    const char *differing[] = {"value", "models", "cut", "whole", "syntax", "word", "extra"};
    for (size_t i = 0; i < sizeof differing / sizeof *differing; i++)
        assert_contains(run.out, formatted("row %s differs", differing[i]));
    assert_contains(run.out, "2 of 9 rows agree");
}

TEST(a_table_that_cannot_be_read_is_no_pass) {
    assert_contains(run_rows("").err, "has no rows");
    finished run = run_rows("1\ta.\n");
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "rows.tsv:2: 2 fields");
    assert_contains(shell("echo id > short; " ORACLE " short").err, "`program`");
    assert_int_equal(shell(ORACLE " missing").status, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_recorded_row_agrees),
        cmocka_unit_test(each_kind_of_difference_is_printed),
        cmocka_unit_test(a_table_that_cannot_be_read_is_no_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
