/* Jobs, shards and known failures. */
#include "support/verdict.h"

#define SUBJECTS BUILD_DIR "/tests/campaign_subjects --seed 7"

static const char *logged_by(const char *commands) {
    enter_scratch();
    finished run =
        shell("logged() { " SUBJECTS " logged --cases 301 \"$@\" >/dev/null; }; %s && sort cases",
              commands);
    assert_int_equal(run.status, 0);
    return run.out;
}

TEST(shards_and_jobs_run_the_cases_of_the_whole_search) {
    const char *whole = logged_by("logged");
    assert_int_equal(occurrences(whole, "\n"), 301);
    assert_string_equal(logged_by("logged --jobs 3"), whole);
    assert_string_equal(logged_by("logged --jobs 2 --isolate"), whole);
    assert_string_equal(logged_by("logged --shard 1/3 && logged --shard 2/3 && logged --shard 3/3"),
                        whole);
    assert_string_equal(logged_by("logged --shard 0/2 --jobs 2 && logged --shard 1/2 --no-fork"),
                        whole);
}

TEST(jobs_add_up_their_counts) {
    enter_scratch();
    long long low = count_of(judge(SUBJECTS " logged --cases 500"), "low");
    verdict run = judge(SUBJECTS " logged --cases 500 --jobs 4");
    assert_int_equal(run.cases, 500);
    assert_int_equal(count_of(run, "low"), low);
    assert_int_equal(count_of(run, "high"), 500 - low);
}

TEST(jobs_report_each_failure_once) {
    enter_scratch();
    verdict run = judge(SUBJECTS " three_bugs --no-db --cases 3000 --jobs 3 --keep-going");
    assert_int_equal(run.failure_count, 3);
    assert_int_equal(run.cases, 3000);
    run = judge(SUBJECTS " hangs_once_in_a_while --no-db --jobs 3");
    assert_int_equal(run.failure_count, 1);
    assert_string_equal(run.trace, "x=100");
}

TEST(many_processes_share_a_database) {
    enter_scratch();
    finished run = shell("for i in $(seq 12); do " SUBJECTS
                         " three_bugs --keep-going --cases 12000 --shard $i/12 & done; wait");
    assert_int_equal(occurrences(run.out, "FAIL three_bugs"), 3 * 12);
    assert_lacks(run.out, "note:");
    assert_lacks(run.out, "cannot save");
    assert_string_equal(shell("ls .gainsay/three_bugs | wc -l").out, "3\n");
    assert_int_equal(judge(SUBJECTS " three_bugs --keep-going --cases 1").failure_count, 3);
}

static const char *id_of(verdict run, size_t failure) {
    const json_t *failures = json_object_get(json_array_get(run.tests, 0), "failures");
    return formatted("%s",
                     json_string_value(json_object_get(json_array_get(failures, failure), "id")));
}

TEST(known_failures_are_passed_over_by_id) {
    enter_scratch();
    verdict run = judge(SUBJECTS " three_bugs --keep-going --cases 3000");
    assert_int_equal(run.failure_count, 3);
    write_file("known", formatted("%s\n%s\n%s with a remark\n", id_of(run, 0), id_of(run, 1),
                                  id_of(run, 2)));
    run = judge(SUBJECTS " --seed 8 three_bugs --known known --cases 3000 --jobs 2");
    assert_int_equal(run.exit_status, 0);
    assert_contains(run.out, "known failures");
}

TEST(known_failures_are_passed_over_by_text) {
    enter_scratch();
    write_file("known", "\xef\xbb\xbfSIGSEGV\r\n\r\n# != 1000\r\n  invariant `small` ");
    verdict run = judge(SUBJECTS " three_bugs --known known --keep-going --cases 3000");
    assert_int_equal(run.failure_count, 1);
    assert_string_equal(run.trace, "1 check x=1000");
    assert_true(count_of(run, "SIGSEGV") > 0);
}

TEST(with_no_saved_case_the_replay_command_still_meets_the_same_failure) {
    enter_scratch();
    write_file("known bugs", "!= 1000\n");
    for (int shard = 1; shard <= 4; shard++) {
        verdict run =
            judge(SUBJECTS " three_bugs --no-db --known 'known bugs' --shard %d/4", shard);
        const char *command = strstr(run.out, "replay: ") + strlen("replay: ");
        assert_string_equal(judge("%.*s", (int)strcspn(command, "\n"), command).message,
                            run.message);
    }
}

TEST(a_search_that_met_only_known_failures_proves_nothing) {
    enter_scratch();
    write_file("known", "as ever\n");
    assert_int_equal(judge(SUBJECTS " always_fails --known known --cases 20").exit_status, 3);
}

TEST(bad_usage_is_refused) {
    static const char *const rows[][2] = {
        {"--shard 3/2", "is not I/N"},
        {"--shard 1", "is not I/N"},
        {"--shard /2", "is not I/N"},
        {"--shard 0/0", "is not I/N"},
        {"--shard -1/2", "is not I/N"},
        {"--shard 1/2/3", "is not I/N"},
        {"--jobs 0", "from 1 to 512"},
        {"--jobs 2 --no-fork", "contradict"},
        {"--known missing", "missing: No such file"},
    };
    enter_scratch();
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        finished run = shell(SUBJECTS " %s", rows[i][0]);
        assert_int_equal(run.status, 2);
        assert_contains(run.err, rows[i][1]);
    }
}

TEST(no_job_outlives_its_campaign) {
    static const char script[] =
        ": >workers; " SUBJECTS
        " endless --jobs 3 & until [ $(wc -l <workers) = 3 ]; do sleep 0.05; done;"
        "kill -%s $!; wait $!; echo $?; while read -r worker _; do "
        "while grep -qs '^State:.[RSD]' /proc/$worker/status; do sleep 0.05; done; done <workers";
    enter_scratch();
    assert_contains(shell(script, "TERM").out, "INCONCLUSIVE endless: interrupted");
    assert_contains(shell(script, "KILL").out, "137");
}

/* A shell would start a background job with SIGINT ignored, and Ctrl-C is sent to a whole group. */
TEST(an_interrupted_campaign_reports_what_it_found) {
    static const char *const rows[][2] = {{"INT", "1"}, {"INT", "3"}, {"TERM", "1"}, {"TERM", "3"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        enter_scratch();
        verdict run = judge(
            "interrupt() { : >log; env --default-signal setsid \"$@\" >log &"
            "until [ $(grep -c replay: log) = 3 ]; do sleep 0.05; done; kill -%s -$!; wait $!; };"
            "interrupt " SUBJECTS " three_bugs endless --keep-going --time 500 --jobs %s",
            rows[i][0], rows[i][1]);
        assert_int_equal(run.exit_status, 1);
        assert_int_equal(run.failure_count, 3);
        assert_true(run.cases > 0);
        assert_string_equal(verdict_of(run, 1, 0).reason, "interrupted before it began");
        assert_contains(read_file("log"), "DONE three_bugs: 3 distinct failures");
    }
}

TEST(a_signal_to_every_process_is_no_failure) {
    static const char script[] =
        "interrupt() { : >workers; \"$@\" & until [ $(wc -l <workers) = 2 ]; do sleep 0.05; done;"
        "kill %s; wait $!; }; interrupt " SUBJECTS " endless --jobs 2";
    enter_scratch();
    assert_string_equal(judge(script, "$! $(cut -d' ' -f1 workers)").reason, "interrupted");
    assert_string_equal(judge(script, "$(cut -d' ' -f1 workers) $!").reason, "interrupted");
    verdict run = judge(SUBJECTS " terminates_itself");
    assert_string_equal(run.message, "SIGTERM");
    assert_string_equal(run.trace, "x=5");
}

/* The delays spread the kills over searching, shrinking, saving and writing the reports. */
TEST(a_killed_campaign_leaves_only_whole_files) {
    enter_scratch();
    shell(SUBJECTS " three_bugs --no-db --json report");
    for (int i = 1; i <= 12; i++) {
        shell("timeout -s KILL 0.%03d " SUBJECTS
              " three_bugs --keep-going --cases 200 --jobs 2 --seed %d --db db%d --json report",
              3 * i * i, i, i);
        json_t *report = json_load_file("report", 0, NULL);
        assert_non_null(report);
        json_decref(report);
        assert_lacks(judge(SUBJECTS " three_bugs --keep-going --cases 1 --db db%d", i).out,
                     "left alone");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_and_jobs_run_the_cases_of_the_whole_search),
        cmocka_unit_test(jobs_add_up_their_counts),
        cmocka_unit_test(jobs_report_each_failure_once),
        cmocka_unit_test(many_processes_share_a_database),
        cmocka_unit_test(known_failures_are_passed_over_by_id),
        cmocka_unit_test(known_failures_are_passed_over_by_text),
        cmocka_unit_test(with_no_saved_case_the_replay_command_still_meets_the_same_failure),
        cmocka_unit_test(a_search_that_met_only_known_failures_proves_nothing),
        cmocka_unit_test(bad_usage_is_refused),
        cmocka_unit_test(no_job_outlives_its_campaign),
        cmocka_unit_test(an_interrupted_campaign_reports_what_it_found),
        cmocka_unit_test(a_signal_to_every_process_is_no_failure),
        cmocka_unit_test(a_killed_campaign_leaves_only_whole_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
