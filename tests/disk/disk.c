/* The verdicts on code that has a simulated disk. */
#include "isolate/isolate.h"
#include "support/verdict.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PROGRAMS BUILD_DIR "/tests/disk_"

static verdict judge_subject(const char *arguments) {
    return judge(PROGRAMS "subjects --no-db --seed 1 --cases 300 %s", arguments);
}

static void assert_passes(verdict run) {
    if (run.exit_status) fail_msg("%s%s", run.out, run.err);
}

static void check_ways(const char *program, const char *ways, size_t count) {
    assert_passes(judge(PROGRAMS "%s --no-db --seed 1 %s", program, ways));
    verdict run = judge(PROGRAMS "%s --no-db --seed 1 --unsynced %s", program, ways);
    assert_int_equal(json_array_size(run.tests), count);
    for (size_t test = 0; test < json_array_size(run.tests); test++) {
        assert_string_equal(verdict_of(run, test, 0).kind, "check");
        assert_int_equal(verdict_of(run, test, 0).steps, 2);
        assert_true(occurrences(verdict_of(run, test, 0).trace, "LOST") >=
                    2); /* one is the power */
    }
}

LONG_TEST(every_way_to_write_is_seen) {
    enter_scratch();
    check_ways("ways", "", 19);
}

TEST(writes_are_seen_under_asan) {
    enter_scratch();
    check_ways("ways_asan", "stdio mapping clone", 3);
}

TEST(writes_are_seen_under_the_scheduler) {
    enter_scratch();
    check_ways("ways_scheduled", "syscall mapping thread", 3);
}

TEST(calls_give_what_an_ordinary_folder_gives) {
    enter_scratch();
    assert_passes(judge(PROGRAMS "results --no-db --seed 1 --cases 400"));
}

TEST(every_image_is_allowed_by_the_rules) {
    enter_scratch();
    assert_passes(judge(PROGRAMS "images --no-db --seed 1 --cases 4000"));
}

TEST(each_front_and_kind_of_loss_tells_right_from_wrong) {
    static const char *const tests[] = {"property", "model",        "graph",
                                        "crash",    "retried_sync", "renamed_strictly"};
    enter_scratch();
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        assert_passes(judge_subject(tests[i]));
        assert_string_equal(judge_subject(formatted("--broken %s", tests[i])).kind, "check");
    }
}

/* Linux 6.7 brought the feature, and a container may forbid the call. */
static bool can_protect_pages(void) {
    int protector = (int)syscall(SYS_userfaultfd, 1);
    bool can = !ioctl(protector, _IOWR(0xaa, 0x3f, uint64_t[3]), (uint64_t[]){0xaa, 1 << 15, 0});
    close(protector);
    return can;
}

TEST(only_a_store_makes_a_dropped_page_dirty_again) {
    enter_scratch();
    if (!can_protect_pages()) skip();
    assert_passes(judge(PROGRAMS "pages --no-db --seed 1 --cases 1000 retry"));
}

/* With so few descriptors, the disk cannot keep one for userfaultfd. */
TEST(a_load_that_cannot_be_told_from_a_store_is_inconclusive) {
    enter_scratch();
    finished run =
        shell("ulimit -n 400; " PROGRAMS "pages --no-db --seed 1 --cases 100 retry 2>&1");
    assert_int_equal(run.status, 3);
    assert_contains(run.out, "without userfaultfd");
}

TEST(what_only_seems_to_sync_is_found_out) {
    const char *const ways[] = {"msync", "write", "range"};
    enter_scratch();
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++)
        assert_contains(
            judge("WAY=%s " PROGRAMS "pages --no-db --seed 1 --cases 300 trusting", ways[i])
                .message,
            "the byte is gone");
}

TEST(a_file_that_was_replaced_is_not_shown_by_its_old_name) {
    enter_scratch();
    assert_contains(judge(PROGRAMS "pages --no-db --seed 1 syncs_the_replaced_file").trace,
                    "fsync (nameless)");
}

TEST(a_sync_saves_or_drops_its_own_dirty_pages) {
    enter_scratch();
    assert_passes(judge(PROGRAMS "pages --no-db --seed 1 --cases 1000 cache_model"));
}

static bool takes_direct_transfers(const char *folder) {
    int file = open(folder, O_TMPFILE | O_RDWR | O_DIRECT, 0600);
    return file >= 0 && !close(file);
}

/* tmpfs does since Linux 6.6. */
TEST(direct_transfers_must_be_aligned) {
    enter_scratch();
    if (!takes_direct_transfers("/dev/shm")) skip();
    assert_passes(judge_subject("--cases 40 direct"));
}

TEST(a_flag_that_fcntl_sets_is_seen) {
    enter_scratch();
    assert_passes(judge_subject("--cases 1 appending_later"));
}

TEST(a_chown_that_changes_nothing_is_no_change) {
    enter_scratch();
    const char *trace = judge_subject("same_owner").trace;
    assert_contains(trace, "chmod file");
    assert_int_equal(occurrences(trace, "chown"), 0);
}

TEST(the_options_choose_the_rules) {
    enter_scratch();
    assert_passes(
        judge_subject("new_file within_a_sector within_a_large_sector lock_of_the_dead grown_file "
                      "details_come_back details_at_risk details_at_risk_strictly mode_and_name "
                      "cloned_ranges zeroed_range"));
    assert_contains(judge_subject("new_file_strictly").trace, "LOST create file");
    assert_contains(judge_subject("across_sectors").trace, "TORN write file, 20 bytes at 500");
}

TEST(size_neither_hides_a_loss_nor_raises_an_alarm) {
    enter_scratch();
    assert_string_equal(judge_subject("--shrink-time 0.01 old_write_among_many").kind, "check");
    assert_passes(judge_subject("--cases 10 large_hole"));
    finished run = shell("%s " PROGRAMS "subjects --no-db --seed 1 --cases 1 many_losses 2>&1",
                         gsy_has_sanitizer() ? "" : "ulimit -v 262144;");
    if (run.status) fail_msg("%s", run.out);
}

TEST(a_long_run_of_kept_writes_is_folded) {
    enter_scratch();
    verdict run = judge_subject("many_kept");
    assert_int_equal(occurrences(run.trace, "kept write file"), 12);
    assert_contains(run.trace, "(28 more calls, all kept)");
}

TEST(power_can_go_during_recovery) {
    enter_scratch();
    verdict run = judge_subject("second_loss");
    assert_int_equal(run.steps, 1);
    assert_int_equal(occurrences(run.trace, "POWER LOST"), 2);
}

LONG_TEST(a_late_point_is_reached_by_chance_and_by_a_sweep) {
    enter_scratch();
    assert_string_equal(judge_subject("--cases 1500 late_point").kind, "check");
    assert_string_equal(judge_subject("--cases 1500 --sweep-faults late_point").kind, "check");
}

TEST(each_error_fires_and_a_rule_learns_which) {
    static const char *const kinds[] = {"EIO",        "ENOSPC",      "EINTR",
                                        "short read", "short write", "failed sync"};
    enter_scratch();
    assert_passes(judge_subject("rot"));
    verdict run = judge_subject("errors");
    assert_passes(run);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        assert_true(count_of(run, formatted("disk %s", kinds[i])) > 0);
}

TEST(what_the_disk_cannot_see_is_inconclusive) {
    static const char *const reasons[][2] = {
        {"child_process", "started a child process"},
        {"uring", "used io_uring"},
        {"only_setup_on_disk", "after a step had changed the disk"},
        {"store_elsewhere", "no call on the disk could fail"}};
    enter_scratch();
    for (size_t i = 0; i < sizeof reasons / sizeof *reasons; i++) {
        verdict run = judge_subject(formatted("--cases 20 %s", reasons[i][0]));
        assert_int_equal(run.exit_status, 3);
        assert_contains(run.reason, reasons[i][1]);
    }
}

TEST(misuse_names_its_cure) {
    static const char *const cures[][2] = {{"no_restart", "call gsy_disk_restart in the recovery"},
                                           {"deep_folders", "limit of 3072 bytes"},
                                           {"old_descriptor", "close the store before"}};
    enter_scratch();
    for (size_t i = 0; i < sizeof cures / sizeof *cures; i++) {
        finished run = shell(PROGRAMS "subjects --no-db %s 2>&1", cures[i][0]);
        assert_int_equal(run.status, 2);
        assert_contains(run.out, cures[i][1]);
    }
    assert_contains(shell("GAINSAY_DISK=missing " PROGRAMS "subjects --no-db property 2>&1").out,
                    "set GAINSAY_DISK");
}

TEST(the_crashed_folder_is_saved_and_the_case_replays) {
    enter_scratch();
    assert_int_equal(shell(PROGRAMS "subjects --seed 1 across_sectors").status, 1);
    assert_string_equal(shell("wc -c <$(echo .gainsay/*/*.disk/file)").out, "8192\n");
    assert_contains(judge(PROGRAMS "subjects --replay .gainsay/*/*.case").trace, "TORN");
}

/* The janitor works on its own, so the wait is for it. */
TEST(no_folder_is_left_behind) {
    enter_scratch();
    assert_int_equal(shell("mkdir disks").status, 0);
    assert_int_equal(shell("GAINSAY_DISK=disks " PROGRAMS "subjects --no-db crashing").status, 1);
    assert_string_equal(shell("ls disks").out, "");
    assert_int_equal(shell("GAINSAY_DISK=disks " PROGRAMS "subjects --no-db --no-fork waiting & "
                           "until [ \"$(find disks -name file)\" ]; do sleep 0.01; done; "
                           "kill -9 $!; wait $!")
                         .status,
                     137);
    assert_int_equal(shell("timeout 60 sh -c 'until rmdir disks; do sleep 0.01; done'").status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_write_is_seen),
        cmocka_unit_test(writes_are_seen_under_asan),
        cmocka_unit_test(writes_are_seen_under_the_scheduler),
        cmocka_unit_test(calls_give_what_an_ordinary_folder_gives),
        cmocka_unit_test(every_image_is_allowed_by_the_rules),
        cmocka_unit_test(each_front_and_kind_of_loss_tells_right_from_wrong),
        cmocka_unit_test(only_a_store_makes_a_dropped_page_dirty_again),
        cmocka_unit_test(a_load_that_cannot_be_told_from_a_store_is_inconclusive),
        cmocka_unit_test(what_only_seems_to_sync_is_found_out),
        cmocka_unit_test(a_file_that_was_replaced_is_not_shown_by_its_old_name),
        cmocka_unit_test(a_sync_saves_or_drops_its_own_dirty_pages),
        cmocka_unit_test(direct_transfers_must_be_aligned),
        cmocka_unit_test(a_flag_that_fcntl_sets_is_seen),
        cmocka_unit_test(a_chown_that_changes_nothing_is_no_change),
        cmocka_unit_test(the_options_choose_the_rules),
        cmocka_unit_test(size_neither_hides_a_loss_nor_raises_an_alarm),
        cmocka_unit_test(a_long_run_of_kept_writes_is_folded),
        cmocka_unit_test(power_can_go_during_recovery),
        cmocka_unit_test(a_late_point_is_reached_by_chance_and_by_a_sweep),
        cmocka_unit_test(each_error_fires_and_a_rule_learns_which),
        cmocka_unit_test(what_the_disk_cannot_see_is_inconclusive),
        cmocka_unit_test(misuse_names_its_cure),
        cmocka_unit_test(the_crashed_folder_is_saved_and_the_case_replays),
        cmocka_unit_test(no_folder_is_left_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
