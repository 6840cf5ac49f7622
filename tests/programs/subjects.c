/* Tests for the runner. The command line of each node is $PROGRAM $MODE $ARGUMENT. */
#include <gainsay/sim.h>

#include <stdlib.h>

static const char *const *named_program(gsy_sim *sim, int node) {
    static const char *command_line[4];
    (void)sim, (void)node;
    command_line[0] = getenv("PROGRAM");
    command_line[1] = getenv("MODE");
    command_line[2] = getenv("ARGUMENT");
    return command_line;
}

static size_t draw_command(gsy_case *t, char *bytes, size_t room, void *data) {
    static const char *const commands[] = {"append a",       "sync",          "read data",
                                           "dial 127.1.0.2", "tell append b", "hear"};
    (void)data;
    return (size_t)snprintf(bytes, room, "%s\n", commands[gsy_int(t, "command", 0, 5)]);
}

GSY_SIM(alone, GSY_INIT(gsy_sim_system, .program = named_program, .max_nodes = 1), .cases = 50,
        .timeout_ms = 200);
GSY_SIM(patient, GSY_INIT(gsy_sim_system, .program = named_program, .max_nodes = 1), .cases = 50);
GSY_SIM(cluster, GSY_INIT(gsy_sim_system, .program = named_program, .port = 7000,
                          .draw_command = draw_command, .run_twice = true, .max_wipes = 1,
                          .max_disk_errors = 2));

static void see_number(gsy_case *t, gsy_sim *sim, const gsy_sim_event *event) {
    unsigned char *seen = gsy_sim_world(sim);
    if (event->kind == GSY_SIM_ANSWER)
        GSY_CHECK(t, !seen[strtol(event->bytes, NULL, 10)]++, "a number came twice");
}

GSY_SIM(counter,
        GSY_INIT(gsy_sim_system, .program = named_program, .port = 7000, .max_nodes = 1,
                 .draw_command = draw_command, .observe = see_number, .world_size = 256,
                 .without = "crash crash_at_write kill restart suspend resume skew"),
        .max_steps = 10);

GSY_SIM(killed,
        GSY_INIT(gsy_sim_system, .program = named_program, .max_nodes = 1, .horizon_ms = 100,
                 .without = getenv("WITHOUT")),
        .max_steps = 4);

int main(int argc, char **argv) { return gsy_main(argc, argv); }
