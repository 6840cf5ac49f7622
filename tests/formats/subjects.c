/* One failing test for each front. The samples are their saved cases, so what they draw and the
 * names that they use must never change. */
#include "subjects.h"

#include <gainsay/faults.h>
#include <gainsay/fsm.h>
#include <gainsay/model.h>

#include <math.h>

GSY_TEST(draws) {
    int16_t numbers[4];
    double reals[2];
    bool all = gsy_int(t, "end", INT64_MIN, INT64_MAX) == INT64_MIN;
    all &= gsy_uint(t, "two words", 0, UINT64_MAX) == UINT64_MAX;
    all &= gsy_uint(t, "mask", 0, 1000) == 255;
    all &= gsy_bool(t, "flag");
    all &= gsy_double(t, "share", 0, 1) == 0.1;
    all &= gsy_any_float(t, "low") == -INFINITY;
    all &= isnan(gsy_any_double(t, "odd")) != 0;
    all &= GSY_CHOICE(t, "colour", "red", "green") == 1;
    all &= GSY_CHOICE(t, "shade", "dark", "sky blue") == 1;
    all &= *gsy_text(t, "text", 0, 9) == '\033';
    all &= *gsy_text_from(t, "word", "ab", 1, 3) == 'b';
    all &= *gsy_bytes(t, "bytes", 1, 4, NULL) == 255;
    all &= gsy_int_array(t, "numbers", numbers, sizeof *numbers, 0, 4, -9, 9) == 2;
    all &= gsy_double_array(t, "reals", reals, 0, 2, -1e300, 1e300) == 2;
    GSY_EACH (t, "rows", 0, 3) {
        GSY_GROUP(t, "point");
        all &= gsy_int(t, "x", 0, 9) > 0;
    }
    GSY_CHECK(t, !all);
}

struct files {
    gsy_pool *open;
    int64_t room;
};
GSY_MACHINE(machine, struct files);
GSY_SETUP(machine) {
    self->room = gsy_int(t, "room", 2, 9);
    self->open = gsy_pool_new(t, "file");
}
GSY_RULE(machine, open) { gsy_pool_add(self->open, gsy_alloc(t, sizeof(int))); }
GSY_RULE(machine, close) { gsy_pool_take(self->open); }
GSY_RULE(machine, write) {
    int *writes = gsy_pool_pick(self->open);
    GSY_CHECK(t, ++*writes < self->room || writes == gsy_pool_at(self->open, 0));
}

GSY_MACHINE(faults, int);
GSY_RULE(faults, save) {
    if (gsy_fault("open")) return;
    if (gsy_fault("write")) gsy_lose_power();
    ++*self;
}
GSY_RECOVERY(faults) { GSY_CHECK_EQ(t, *self, 0); }

struct cells {
    size_t count;
    gsy_ref all[4];
    int bumps;
};
GSY_MODEL(model, struct cells, gsy_none);
GSY_COMMAND_IF(model, create, gsy_none, gsy_none, model->count < 4, .refs = 1) {
    gsy_ref_bind(t, made, gsy_alloc(t, sizeof(int)));
}
GSY_UPDATE(model, create) { model->all[model->count++] = made; }
GSY_COMMAND(model, bump, gsy_ref, int) { *result = ++*(int *)gsy_ref_real(t, *args); }
GSY_GENERATE(model, bump) { *args = gsy_ref_pick(t, "cell", model->all, model->count); }
GSY_ENSURE(model, bump) { GSY_CHECK_EQ(t, *result, model->bumps + 1); }
GSY_UPDATE(model, bump) { model->bumps++; }

/* It fails whatever its threads do, and only if it has two. */
static _Thread_local bool has_visited;
GSY_MODEL(parallel, gsy_none, int, .threads = 2, .repeats = 1);
GSY_MODEL_SETUP(parallel) { has_visited = true; }
GSY_COMMAND(parallel, visit, gsy_none, int) {
    if (!has_visited) *result = __atomic_add_fetch(self, 1, __ATOMIC_SEQ_CST);
    has_visited = true;
}
GSY_ENSURE(parallel, visit) { GSY_CHECK(t, *result < 2); }

static void fill(gsy_case *t, void *level, void *data) {
    (void)data;
    *(int64_t *)level += gsy_int(t, "amount", 0, 9);
}

static void seal(gsy_case *t, void *level, void *data) {
    (void)data;
    GSY_CHECK(t, *(int64_t *)level < 5);
}

__attribute__((constructor)) static void declare_graph(void) {
    gsy_fsm *fsm = gsy_fsm_new("graph", sizeof(int64_t), NULL);
    gsy_fsm_action(fsm, "fill", NULL, fill, NULL);
    gsy_fsm_action(fsm, "seal", NULL, seal, NULL);
    gsy_state *idle =
        gsy_fsm_state(fsm, "idle", &GSY_INIT(gsy_state_options, .kind = GSY_STATE_INITIAL));
    gsy_state_transition(idle, NULL, "open", 1);
    gsy_state *open = gsy_fsm_state(fsm, "open", NULL);
    gsy_state_transition(open, "fill", NULL, 1);
    gsy_state_transition(open, "seal", "end", 2);
    gsy_fsm_state(fsm, "end", &GSY_INIT(gsy_state_options, .kind = GSY_STATE_FINAL));
    gsy_register(gsy_fsm_test(fsm));
}

/* A node passes a command on, and must not restart after it was given one. */
static void start_node(gsy_sim *sim, void *self) {
    (void)self;
    GSY_CHECK(gsy_sim_case(sim), !gsy_sim_file_size(sim, "log"));
}

static void pass_on(gsy_sim *sim, void *self, uint64_t request, const char *bytes, size_t size) {
    (void)self;
    gsy_sim_send(sim, 0, bytes, size);
    gsy_sim_answer(sim, request, "ok", 2);
}

static void keep(gsy_sim *sim, void *self, int from, const void *bytes, size_t size) {
    (void)self, (void)from;
    gsy_sim_write(sim, "log", 0, bytes, size);
    gsy_sim_sync_now(sim, "log");
}

static size_t draw_command(gsy_case *t, char *bytes, size_t room, void *data) {
    (void)data;
    return (size_t)snprintf(bytes, room, "put %d", (int)gsy_int(t, "value", 1, 9));
}

static int find_role(gsy_sim *sim, const char *role) {
    (void)role;
    return gsy_sim_state(sim, 0) ? 0 : GSY_SIM_NOBODY;
}

gsy_sim_system sample_system(void) {
    return GSY_INIT(gsy_sim_system, .start = start_node, .command = pass_on, .message = keep,
                    .draw_command = draw_command, .roles = "leader", .find_role = find_role,
                    .max_nodes = 5);
}

GSY_SIM(cluster, sample_system());
