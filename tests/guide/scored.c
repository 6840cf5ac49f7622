/* Bugs at the top of a slope, for guidance.c to run. */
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

int main(int argc, char **argv) {
    scores = !getenv("NO_SCORES");
    return gsy_main(argc, argv);
}
