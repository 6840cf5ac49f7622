/* What a program's calls give it. `programs_calls N` tries each mode under N seeds. */
#include "cluster.h"

#include <arpa/inet.h>
#include <grp.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#define ALONE "nodes 1\nhorizon_ms 4000000\n"

static long seeds = 2;

/* `name` follows a mark, which is "=" if the mode can run outside the simulator too. */
static int count_faults(const char *name) {
    int faults = 0;
    if (*name++ == '=') {
        finished native = shell("mkdir %s && cd %s && timeout 60 " NODE " %s", name, name, name);
        if ((faults += strcmp(native.out, "done\n") != 0))
            print_error("%s on Linux:\n%s", name, native.out);
    }
    for (long seed = 0; seed < seeds && !faults; seed++) {
        played run = play(system_of(name, NULL), formatted(ALONE "seed %ld", seed));
        faults += strcmp(run.output, "done\n") != 0 || !strstr(run.failure, "exited with status 0");
        if (faults) print_error("%s with seed %ld:\n%s%s\n", name, seed, run.output, run.failure);
    }
    return faults;
}

TEST(each_mode_gets_what_it_expects) {
    int faults = 0, modes = 0;
    for (const char *line = shell(NODE " --list").out; *line;
         line = strchr(line, '\n') + 1, modes++)
        faults += count_faults(formatted("%.*s", (int)strcspn(line, "\n"), line));
    assert_in_range(modes, 40, 100);
    assert_int_equal(faults, 0);
}

/* /proc lists a process's groups before its signals. Only root can join them. */
TEST(signals_reach_a_user_of_many_groups) {
    enum { MOST_GROUPS = 3000 };
    static gid_t groups[MOST_GROUPS], own[MOST_GROUPS];
    int own_count = getgroups(MOST_GROUPS, own), faults = 0;
    for (gid_t i = 0; i < MOST_GROUPS; i++)
        groups[i] = 1000000000 + i;
    if (own_count < 0 || setgroups(MOST_GROUPS, groups) != 0) skip();
    for (size_t count = 600; count <= MOST_GROUPS; count += count < 760 ? 5 : 560) {
        assert_int_equal(setgroups(count, groups), 0);
        faults += count_faults(" overruns_of_a_timer");
    }
    assert_int_equal(setgroups((size_t)own_count, own), 0);
    assert_int_equal(faults, 0);
}

TEST(randomness_follows_from_the_seed) {
    gsy_sim_system system = system_of("randomness", NULL);
    const char *first = play(system, ALONE "seed 1").output,
               *other = play(system, ALONE "seed 2").output;
    assert_contains(first, "done");
    assert_string_equal(play(system, ALONE "seed 1").output, first);
    for (size_t word = 0; word < 3; word++)
        assert_memory_not_equal(first + 17 * word, other + 17 * word, 16);
}

TEST(nothing_reaches_an_address_outside) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {inet_addr("127.2.0.1")}};
    struct pollfd own[] = {{socket(AF_INET, SOCK_STREAM, 0), POLLIN, 0},
                           {socket(AF_INET, SOCK_DGRAM, 0), POLLIN, 0}};
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(bind(own[i].fd, (struct sockaddr *)&address, sizeof address), 0);
        getsockname(own[i].fd, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    }
    assert_int_equal(listen(own->fd, 1), 0);
    const char *port = formatted("%d", ntohs(address.sin_port));
    assert_string_equal(play(system_of("reach_outside", port), ALONE).output, "done\n");
    assert_int_equal(poll(own, 2, 0), 0);
    shell(NODE " reach_outside %s", port);
    assert_int_equal(poll(own, 1, 10000) + poll(own + 1, 1, 10000), 2);
    close(own[0].fd);
    close(own[1].fd);
}

TEST(temporary_files_are_not_the_real_ones) {
    assert_string_equal(play(system_of("own_folders", NULL), ALONE).output, "done\n");
    assert_int_not_equal(access("/tmp/gainsay-test-of-a-node", F_OK), 0);
}

TEST(new_names_in_a_real_temporary_folder_are_the_nodes_own) {
    char folder[] = "/tmp/gainsay-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    write_file(formatted("%s/real", folder), "");
    const char *output = play(system_of("add_to_real_folder", folder), ALONE).output;
    assert_int_equal(unlink(formatted("%s/real", folder)) | rmdir(folder), 0);
    assert_string_equal(output, "done\n");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mode_gets_what_it_expects),
        cmocka_unit_test(signals_reach_a_user_of_many_groups),
        cmocka_unit_test(randomness_follows_from_the_seed),
        cmocka_unit_test(nothing_reaches_an_address_outside),
        cmocka_unit_test(temporary_files_are_not_the_real_ones),
        cmocka_unit_test(new_names_in_a_real_temporary_folder_are_the_nodes_own)};
    if (argc > 1) seeds = strtol(argv[1], NULL, 10);
    enter_scratch();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
