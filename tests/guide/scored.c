/* Bugs at the top of a slope, for guidance.c to run. */
#include <gainsay/fsm.h>
#include <gainsay/guidance.h>

#include <stdlib.h>

static bool scores = true;

GSY_TEST(needle) {
    int64_t distance =
        llabs(gsy_int(t, "x", 0, 1000000) - 424242) + llabs(gsy_int(t, "y", 0, 1000000) - 777123);
    if (scores) gsy_score(t, -(double)distance);
    GSY_CHECK(t, distance > 0);
}

GSY_TEST(real_needle) {
    double miss = gsy_double(t, "x", -100, 100) - 31.4159;
    if (scores) gsy_score(t, -miss * miss);
    GSY_CHECK(t, miss * miss > 1e-14);
}

/* Each step must name the next rung, or the climber falls. */
GSY_MACHINE(ladder, int64_t, .max_steps = 30);
GSY_RULE(ladder, climb) {
    *self = gsy_int(t, "rung", 0, 7) == *self * 5 % 7 ? *self + 1 : 0;
    if (scores) gsy_score(t, (double)*self);
    GSY_CHECK(t, *self < 16);
}

GSY_TEST(bounded) { gsy_score(t, (double)(gsy_int(t, "x", 0, 100000) % 1000)); }

/* Each kind of draw is repeated until it is not the simplest. */
GSY_TEST(redraws, .cases = 300) {
    static int objects[2];
    gsy_pool *pool = gsy_pool_new(t, "object");
    gsy_pool_add(pool, &objects[0]);
    gsy_pool_add(pool, &objects[1]);
    int passes = 0;
    GSY_EACH (t, "passes", 1, 5) {
        while (gsy_int(t, "n", 0, 9) == 0 || gsy_double(t, "real", 0, 1) == 0) {
        }
        while (*gsy_text_from(t, "text", "ab", 0, 5) != 'b') {
        }
        while (gsy_pool_pick(pool) != &objects[0]) {
        }
        gsy_score(t, ++passes);
    }
}

static void take_a_turn(gsy_case *t, void *turns, void *unused) {
    (void)unused;
    gsy_score(t, ++*(int *)turns);
}

static gsy_test *long_walk(void) {
    gsy_fsm *fsm = gsy_fsm_new("long_walk", sizeof(int), &GSY_INIT(gsy_options, .cases = 1000));
    gsy_fsm_action(fsm, "turn", NULL, take_a_turn, NULL);
    gsy_state *start =
        gsy_fsm_state(fsm, "start", &GSY_INIT(gsy_state_options, .kind = GSY_STATE_INITIAL));
    gsy_state_transition(start, "turn", NULL, 1);
    gsy_state_transition(start, NULL, "end", 20);
    gsy_fsm_state(fsm, "end", &GSY_INIT(gsy_state_options, .kind = GSY_STATE_FINAL));
    return gsy_fsm_test(fsm);
}

int main(int argc, char **argv) {
    gsy_register(long_walk());
    scores = !getenv("NO_SCORES");
    return gsy_main(argc, argv);
}
