/* What each step does to a program's disk, connections and clock. */
#include "cluster.h"

#include <sys/sem.h>
#include <sys/shm.h>

#define SAY(at, text) "at " #at " command 0 \"" text "\\n\"\n"
#define ONE "nodes 1\nhorizon_ms 100\n"
#define TWO "nodes 2\nhorizon_ms 2000\n"
#define DIAL SAY(5, "dial 127.1.0.2")
#define REBOOT "at 50 crash 0\nat 51 restart 0\n"

static played serve(const char *steps) {
    played run = play(system_of("serve", NULL), steps);
    assert_string_equal(run.failure, "");
    return run;
}

#define assert_answers(steps, wanted) assert_string_equal(serve(steps).answers, wanted)

/* The last answers under several seeds are the two that are given, and both come. */
static void assert_either(const char *steps, const char *one, const char *other) {
    int seen = 0;
    for (int seed = 0; seed < 40 && seen != 3; seed++) {
        const char *answers = serve(formatted("seed %d\n%s", seed, steps)).answers;
        if (strcmp(answers, one) != 0) assert_string_equal(answers, other);
        seen |= strcmp(answers, one) == 0 ? 1 : 2;
    }
    assert_int_equal(seen, 3);
}

#define SYNCED_A ONE SAY(1, "append a") SAY(2, "sync")

TEST(a_crash_loses_only_what_is_not_synced) {
    assert_either(SYNCED_A SAY(9, "append b") REBOOT SAY(60, "read data"), "ok\nok\nok\na\n",
                  "ok\nok\nok\nab\n");
    assert_either(SYNCED_A "at 8 crash_at_write 0\n" SAY(9, "append b") "at 20 restart 0\n" SAY(
                      60, "read data"),
                  "ok\nok\na\n", "ok\nok\nab\n");
}

TEST(a_kill_keeps_files_and_a_crash_empties_tmp) {
    for (int seed = 0; seed < 4; seed++)
        assert_answers(
            formatted(
                "seed %d\n" ONE SAY(1, "append a")
                    SAY(2, "scratch /tmp/gainsay-scratch") "at 5 kill 0\nat 6 restart 0\n" SAY(
                        9, "read data") SAY(10, "read /tmp/gainsay-scratch")
                        REBOOT SAY(60, "read /tmp/gainsay-scratch"),
                seed),
            "ok\nok\na\n\nNo such file or directory\n");
}

TEST(with_jitter_a_kill_may_come_between_two_calls_of_a_lone_thread) {
    const char *steps = "nodes 1\nhorizon_ms 151\nlatency_max_ms 9000\njitter\n"
                        "at 150 kill 0\nat 150 restart 0";
    const char *sizes = "";
    for (int seed = 0; seed < 40 && strcmp(sizes, "0\n0\n") != 0; seed++)
        sizes = play(system_of("rewrite", NULL), formatted("seed %d\n%s", seed, steps)).output;
    assert_string_equal(sizes, "0\n0\n");
}

TEST(a_kill_strikes_on_either_side_of_each_change) {
    static const char *const said[] = {"made", "written", "cut", "emptied", "shared", "moved"};
    static const char *const found[] = {"none",    "a 0 600", "a 2 600", "a 1 600",
                                        "a 0 600", "a 0 640", "b 0 640", "none"};
    const char *before = "none\n";
    for (int nth = 1; nth <= 7; nth++) {
        int seen = 0;
        for (int seed = 0; seed < 10 && seen != 3; seed++) {
            played run = play(system_of("change_files", NULL),
                              formatted("seed %d\nnodes 1\nhorizon_ms 11\n"
                                        "at 1 kill_at_write 0 nth %d\nat 10 restart 0",
                                        seed, nth));
            bool is_made = strcmp(run.output, formatted("%s%s\n", before, found[nth])) == 0;
            if (!is_made)
                assert_string_equal(run.output, formatted("%s%s\n", before, found[nth - 1]));
            assert_contains(run.trace, "node 0 is killed");
            seen |= 1 << is_made;
        }
        assert_int_equal(seen, 3);
        if (nth < 7) before = formatted("%s%s\n", before, said[nth - 1]);
    }
}

TEST(a_kill_strikes_at_a_temporary_file_too) {
    played run =
        play(system_of("writes_its_id", NULL), ONE "at 1 kill_at_write 0\nat 20 restart 0");
    assert_string_equal(run.output, "0\n");
    assert_contains(run.trace, "goes down just after a change to gainsay-test.pid");
}

TEST(a_crash_may_lose_a_mode_until_its_file_is_synced) {
    assert_either(SYNCED_A SAY(9, "chmod") REBOOT SAY(60, "mode"), "ok\nok\nok\n600\n",
                  "ok\nok\nok\n640\n");
    for (int seed = 0; seed < 6; seed++)
        assert_answers(formatted("seed %d\n" SYNCED_A SAY(9, "chmod") SAY(10, "sync")
                                     REBOOT SAY(60, "mode"),
                                 seed),
                       "ok\nok\nok\nok\n640\n");
}

TEST(system_v_objects_outlast_a_kill_but_not_a_power_loss) {
    played run = play(
        system_of("count_starts", NULL),
        "nodes 1\nhorizon_ms 50\nat 10 kill 0\nat 10 restart 0\nat 20 crash 0\nat 20 restart 0");
    assert_string_equal(run.output, "ids 0 0, start 1, attached 2, counts 1 1\n"
                                    "ids 0 0, start 2, attached 2, counts 2 1\n"
                                    "ids 0 0, start 1, attached 2, counts 1 1\n");
    assert_int_equal(shmget(0x67737931, 0, 0), -1);
    assert_int_equal(semget(0x67737931, 0, 0), -1);
}

TEST(only_a_power_loss_is_a_new_boot) {
    const char *lines =
        play(system_of("boot", NULL), "nodes 1\nhorizon_ms 9000\nat 5000 kill 0\n"
                                      "at 5000 restart 0\nat 6000 crash 0\nat 7000 restart 0")
            .output;
    const char *first = lines + strlen("1001 1000 "), *last = lines + strlen(lines) - 9;
    assert_string_equal(
        lines, formatted("1001 1000 %.8s\n1002 1005 %.8s\n1001 1000 %s", first, first, last));
    assert_memory_not_equal(first, last, 8);
}

TEST(an_answer_may_be_larger_than_any_buffer) {
    played run = play(system_of("long_answer", NULL), ONE SAY(1, "go"));
    assert_string_equal(run.failure, "");
    assert_int_equal(strspn(run.answers, "x"), 999999);
    assert_string_equal(run.answers + 999999, "\n");
}

TEST(half_a_line_is_no_answer) {
    assert_string_equal(play(system_of("half_answer", NULL), ONE SAY(1, "x")).answers, "unknown\n");
}

TEST(a_port_stays_taken_after_a_kill_but_not_after_a_crash) {
    gsy_sim_system system = system_of("half_answer", NULL);
    assert_contains(play(system, ONE SAY(1, "x") "at 50 kill 0\nat 51 restart 0").failure,
                    "exited with status 1 since its restart");
    assert_string_equal(play(system, ONE SAY(1, "x") REBOOT).failure, "");
    assert_string_equal(play(system, ONE SAY(1, "x") "at 9 kill 0\n" REBOOT).failure, "");
}

TEST(stores_to_a_mapping_last_once_synced) {
    assert_either(SYNCED_A SAY(9, "store b") SAY(10, "msync") SAY(20, "store c")
                      REBOOT SAY(60, "read data"),
                  "ok\nok\nok\nok\nok\nb\n", "ok\nok\nok\nok\nok\nc\n");
}

static void put_files(gsy_case *t, gsy_sim *sim) {
    (void)t;
    gsy_sim_put_file(sim, 0, "data", "given", 5);
    gsy_sim_put_file(sim, 0, "etc/deep/name", "deep", 4);
}

TEST(given_files_come_back_after_a_wipe) {
    gsy_sim_system system = system_of("serve", NULL);
    system.setup = put_files;
    assert_string_equal(
        play(system,
             SYNCED_A REBOOT SAY(55, "read data") SAY(
                 56, "read etc/deep/name") "at 60 wipe 0\nat 61 restart 0\n" SAY(70, "read data"))
            .answers,
        "ok\nok\ngivena\ndeep\ngiven\n");
}

TEST(disk_errors_reach_the_program) {
    assert_string_equal(
        play(system_of("syncs_in_passing", NULL), ONE "at 1 sync_error 0\nat 15 sync_error 0")
            .output,
        "done\n");
    assert_answers(SYNCED_A "at 9 sync_error 0\n" SAY(10, "store b") SAY(11, "msync"),
                   "ok\nok\nok\nInput/output error\n");
    assert_answers(
        SYNCED_A "at 9 write_error 0\nat 9 read_error 0\nat 9 sync_error 0\n" SAY(10, "append b")
            SAY(11, "read data") SAY(12, "sync") "at 20 fill_disk 0\n" SAY(
                21, "append c") "at 22 make_room\n" SAY(23, "append d") SAY(24, "read data"),
        "ok\nok\nInput/output error\nInput/output error\nInput/output error\nNo space left on "
        "device\nok\nad\n");
    assert_answers(SYNCED_A "at 9 write_error 0\n" SAY(10, "insist b") "at 20 relaunch 0\n" SAY(
                       30, "read data"),
                   "ok\nok\na\n");
}

TEST(a_program_that_gives_up_after_the_faults_end_is_relaunched) {
    gsy_sim_system system = system_of("serve", NULL);
    system.settle_ms = 500;
    system.probe = "slow\n";
    played run = play(system, ONE "at 9 write_error 0\n" SAY(99, "insist b"));
    assert_string_equal(run.failure, "");
    assert_contains(run.trace, "halts");
}

TEST(a_sync_takes_time_while_other_threads_run) {
    played run = serve(ONE "sync_min_ms 30\n" SAY(1, "sync") SAY(5, "echo meanwhile"));
    assert_string_equal(run.answers, "meanwhile\nok\n");
    assert_int_equal(run.last_answer_ms, 31);
}

TEST(peers_hear_of_a_kill_a_crash_and_a_break) {
    assert_answers(TWO DIAL SAY(20, "tell echo hi")
                       SAY(30, "hear") "at 40 kill 1\n" SAY(50, "dial 127.1.0.2"),
                   "ok\nhi\nended\nConnection refused\n");
    assert_answers(TWO DIAL SAY(30, "hear") "at 40 crash 1", "ok\nConnection reset by peer\n");
    assert_answers(TWO "ordered\n" DIAL SAY(30, "hear") "at 40 break 0 1",
                   "ok\nConnection reset by peer\n");
}

TEST(a_harsh_crash_leaves_a_connection_half_open) {
    played run = serve(TWO "harsh_crashes\n" DIAL
                           "at 20 crash 1\n" SAY(30, "tell echo hi") "at 900 restart 1");
    assert_string_equal(run.answers, "ok\nConnection reset by peer\n");
    assert_in_range(run.last_answer_ms, 900, 1110);
}

TEST(tcp_outlasts_a_partition_until_linux_would_give_up) {
    played run = serve(TWO DIAL "at 20 isolate 1\n" SAY(30, "tell echo hi") "at 500 heal");
    assert_string_equal(run.answers, "ok\nhi\n");
    assert_in_range(run.last_answer_ms, 500, 710);
    run = serve("nodes 2\nhorizon_ms 200000\nat 0 isolate 1\n" DIAL);
    assert_string_equal(run.answers, "Connection timed out\n");
    assert_in_range(run.last_answer_ms, 127000, 128000);
}

TEST(a_suspended_node_takes_connections_and_answers_later) {
    played run = serve(TWO "at 2 suspend 1\n" DIAL SAY(20, "tell echo hi") "at 300 resume 1");
    assert_string_equal(run.answers, "ok\nhi\n");
    assert_in_range(run.last_answer_ms, 300, 305);
}

TEST(skew_moves_only_the_time_of_day) {
    assert_answers(ONE SAY(1, "clocks") "at 2 skew 0 -250\n" SAY(3, "clocks"), "0\n-250\n");
}

TEST(jitter_shortens_writes) {
    assert_answers(TWO DIAL SAY(50, "flood"), "ok\nwhole\n");
    assert_answers(TWO "jitter\n" DIAL SAY(50, "flood"), "ok\nshort\n");
}

TEST(a_run_repeats_exactly) {
    const char *steps =
        TWO "jitter\nlatency_max_ms 9\nloss_ppm 100000\n" DIAL SAY(500, "tell append a")
            SAY(500, "append b") SAY(500, "sync") "at 900 crash 1";
    assert_int_equal(serve(steps).hash, serve(steps).hash);
    assert_int_not_equal(serve(steps).hash, serve(formatted("seed 1\n%s", steps)).hash);
}

static const char *const *serves_or_echoes(gsy_sim *sim, int node) {
    static const char *const lines[][3] = {{NODE, "serve"}, {NODE, "echo_datagrams"}};
    (void)sim;
    return lines[node];
}

TEST(datagrams_are_commands_and_may_be_lost_or_doubled) {
    gsy_sim_system system = GSY_INIT(gsy_sim_system, .program = serves_or_echoes, .port = 7000);
    assert_string_equal(play(system, TWO "at 5 command 1 \"ping\"").answers, "ping");
    assert_string_equal(play(system, TWO SAY(5, "shout 127.1.0.2")).output, "hey\n");
    assert_string_equal(play(system, TWO "loss_ppm 1000000\n" SAY(5, "shout 127.1.0.2")).output,
                        "");
    assert_string_equal(
        play(system, TWO "duplicate_ppm 1000000\n" SAY(5, "shout 127.1.0.2")).output, "hey\nhey\n");
}

static void start_client(gsy_sim *sim, void *self) { (void)sim, (void)self; }

static void ask_first(gsy_sim *sim, void *self, uint64_t request, const char *bytes, size_t size) {
    *(uint64_t *)self = request;
    gsy_sim_send(sim, 0, bytes, size);
}

static void follow(gsy_sim *sim, void *self, int from, const void *bytes, size_t size) {
    if (size == 8 && memcmp(bytes, "moved 1\n", 8) == 0)
        gsy_sim_send(sim, 1, "where\n", 6);
    else if (size == 6 && memcmp(bytes, "hello\n", 6) == 0)
        gsy_sim_send(sim, from, "welcome\n", 8);
    else
        gsy_sim_answer(sim, *(uint64_t *)self, bytes, size);
}

static void give_up(gsy_sim *sim, void *self, int peer) {
    (void)peer;
    if (gsy_sim_waiting(sim)) gsy_sim_give_up(sim, *(uint64_t *)self);
}

TEST(a_client_with_callbacks_follows_a_redirect) {
    gsy_sim_system system = system_of("serve", NULL);
    system.state_size = sizeof(uint64_t);
    system.clients = 1;
    system.start = start_client;
    system.command = ask_first;
    system.message = follow;
    system.disconnected = give_up;
    played run = play(
        system, TWO
        "clients 1\nat 5 command 2 \"where\\n\"\nat 50 kill 1\nat 60 command 2 \"where\\n\"\n" SAY(
            100, "dial 127.1.0.3") SAY(110, "tell hello"));
    assert_string_equal(run.failure, "");
    assert_string_equal(run.answers, "here\nunknown\nok\nwelcome\n");
}

static int find_holder(gsy_sim *sim, const char *role) {
    (void)role;
    for (int node = 0; node < gsy_sim_node_count(sim); node++) {
        const char *answer = gsy_sim_ask(sim, node, "where\n", 6);
        if (answer && strcmp(answer, "here\n") == 0) return node;
    }
    return GSY_SIM_NOBODY;
}

TEST(a_role_is_found_by_asking) {
    gsy_sim_system system = system_of("serve", NULL);
    system.roles = "holder";
    system.find_role = find_holder;
    played run =
        play(system, TWO
             "at 5 command holder \"where\\n\"\nat 9 suspend 1\nat 10 command holder \"where\\n\"");
    assert_string_equal(run.failure, "");
    assert_string_equal(run.answers, "here\n");
}

TEST(kill_and_jitter_are_saved_and_loaded) {
    const char *text = "gainsay scenario 1\nnodes 2\njitter\nat 4 kill 1\nat 5 restart 1\n"
                       "at 6 kill_at_write 0\nat 7 kill_at_write 1 nth 3\nend\n";
    gsy_scenario *built =
        gsy_scenario_new(&GSY_INIT(gsy_scenario_config, .nodes = 2, .jitter = true));
    gsy_scenario_kill(built, 4, 1);
    gsy_scenario_restart(built, 5, 1);
    gsy_scenario_kill_at_write(built, 6, 0);
    gsy_scenario_kill_at_nth_write(built, 7, 1, 3);
    write_file("written", text);
    assert_true(gsy_scenario_save(built, "saved"));
    for (int i = 0; i < 2; i++) {
        gsy_scenario *loaded = gsy_scenario_load(i ? "saved" : "written");
        assert_true(gsy_scenario_equal(built, loaded));
        gsy_scenario_free(loaded);
    }
    FILE *out = fopen("built.c", "w");
    gsy_scenario_print_c(built, "built", out);
    fclose(out);
    assert_contains(read_file("built.c"), ".jitter = true");
    assert_contains(read_file("built.c"), "gsy_scenario_kill(s, 4, 1);");
    assert_contains(read_file("built.c"), "gsy_scenario_kill_at_write(s, 6, 0);");
    assert_contains(read_file("built.c"), "gsy_scenario_kill_at_nth_write(s, 7, 1, 3);");
    gsy_scenario_free(built);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_loses_only_what_is_not_synced),
        cmocka_unit_test(a_kill_keeps_files_and_a_crash_empties_tmp),
        cmocka_unit_test(with_jitter_a_kill_may_come_between_two_calls_of_a_lone_thread),
        cmocka_unit_test(a_kill_strikes_on_either_side_of_each_change),
        cmocka_unit_test(a_kill_strikes_at_a_temporary_file_too),
        cmocka_unit_test(a_crash_may_lose_a_mode_until_its_file_is_synced),
        cmocka_unit_test(system_v_objects_outlast_a_kill_but_not_a_power_loss),
        cmocka_unit_test(only_a_power_loss_is_a_new_boot),
        cmocka_unit_test(an_answer_may_be_larger_than_any_buffer),
        cmocka_unit_test(half_a_line_is_no_answer),
        cmocka_unit_test(a_port_stays_taken_after_a_kill_but_not_after_a_crash),
        cmocka_unit_test(stores_to_a_mapping_last_once_synced),
        cmocka_unit_test(given_files_come_back_after_a_wipe),
        cmocka_unit_test(disk_errors_reach_the_program),
        cmocka_unit_test(a_program_that_gives_up_after_the_faults_end_is_relaunched),
        cmocka_unit_test(a_sync_takes_time_while_other_threads_run),
        cmocka_unit_test(peers_hear_of_a_kill_a_crash_and_a_break),
        cmocka_unit_test(a_harsh_crash_leaves_a_connection_half_open),
        cmocka_unit_test(tcp_outlasts_a_partition_until_linux_would_give_up),
        cmocka_unit_test(a_suspended_node_takes_connections_and_answers_later),
        cmocka_unit_test(skew_moves_only_the_time_of_day),
        cmocka_unit_test(jitter_shortens_writes),
        cmocka_unit_test(a_run_repeats_exactly),
        cmocka_unit_test(datagrams_are_commands_and_may_be_lost_or_doubled),
        cmocka_unit_test(a_client_with_callbacks_follows_a_redirect),
        cmocka_unit_test(a_role_is_found_by_asking),
        cmocka_unit_test(kill_and_jitter_are_saved_and_loaded)};
    enter_scratch();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
