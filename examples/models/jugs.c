/* A model with no system: claim that a 3-litre and a 5-litre jug can never measure 4 litres, and
 * the counterexample is the shortest way to do it. */
#include <gainsay/model.h>

struct jugs {
    int small, big;
};

static void pour(int *from, int *to, int capacity) {
    int amount = *from < capacity - *to ? *from : capacity - *to;
    *from -= amount;
    *to += amount;
}

GSY_MODEL(jugs, struct jugs, gsy_none);
GSY_MODEL_DESCRIBE(jugs) { fprintf(out, "small %d, big %d", model->small, model->big); }
GSY_MODEL_INVARIANT(jugs, never_four) { GSY_CHECK(t, model->big != 4); }

GSY_COMMAND(jugs, fill_small, gsy_none, gsy_none) {}
GSY_UPDATE(jugs, fill_small) { model->small = 3; }

GSY_COMMAND(jugs, fill_big, gsy_none, gsy_none) {}
GSY_UPDATE(jugs, fill_big) { model->big = 5; }

GSY_COMMAND(jugs, empty_small, gsy_none, gsy_none) {}
GSY_UPDATE(jugs, empty_small) { model->small = 0; }

GSY_COMMAND(jugs, empty_big, gsy_none, gsy_none) {}
GSY_UPDATE(jugs, empty_big) { model->big = 0; }

GSY_COMMAND(jugs, small_into_big, gsy_none, gsy_none) {}
GSY_UPDATE(jugs, small_into_big) { pour(&model->small, &model->big, 5); }

GSY_COMMAND(jugs, big_into_small, gsy_none, gsy_none) {}
GSY_UPDATE(jugs, big_into_small) { pour(&model->big, &model->small, 3); }

int main(int argc, char **argv) { return gsy_main(argc, argv); }
