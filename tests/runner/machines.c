/* Subjects for semantics.c and command.c: what machines and properties promise. */
#include <gainsay/gainsay.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void log_line(const char *line) {
    FILE *log = fopen("log", "a");
    if (!log) abort();
    fputs(line, log);
    fclose(log);
}

GSY_TEST(passes) { gsy_label(t, gsy_int(t, "x", 0, 3) ? "most" : "few"); }
GSY_TEST(passes_briefly, .cases = 7) { gsy_bool(t, "x"); }
GSY_TEST(always_discarded, .cases = 50) { gsy_assume(t, false); }
GSY_TEST(half_discarded, .cases = 100) { gsy_assume(t, gsy_bool(t, "keep")); }
GSY_TEST(never_sometimes, .cases = 50) { gsy_sometimes(t, "negative", gsy_int(t, "x", 0, 9) < 0); }

GSY_TEST(evaluates_once) {
    int a = 0, b = 5;
    GSY_CHECK(t, ++a);
    GSY_CHECK_EQ(t, ++a, 2);
    GSY_CHECK_EQ(t, ++a, b--);
}

GSY_TEST(compares) {
    static const int place = 0;
    switch (gsy_int(t, "what", 0, 4)) {
    case 0: GSY_CHECK_EQ(t, -1, UINT64_MAX); break;
    case 1: GSY_CHECK_EQ(t, 0.1 + 0.2, 0.3); break;
    case 2: GSY_CHECK_EQ(t, &place, NULL); break;
    case 3: GSY_CHECK_TEXT(t, "one\n", NULL); break;
    default: GSY_CHECK_BYTES(t, "abcd", "abXd", 4);
    }
}

GSY_TEST(rare_beside_common) {
    int64_t x = gsy_int(t, "x", 0, 1000000);
    GSY_CHECK(t, x < 900000);
    if (x > 10) GSY_FAIL(t, "the value %d is in the message", (int)x);
}

GSY_TEST(awkward_text) {
    gsy_note(t, "\033[2J \xff \"quoted\" %s", "</script>");
    gsy_int(t, "a \"label\"\n", 3, 5);
    GSY_FAIL(t, "bell\a %s", "100%s");
}

GSY_MACHINE(false_from_the_start, int);
GSY_SETUP(false_from_the_start) { *self = (int)gsy_int(t, "size", 1, 9); }
GSY_RULE(false_from_the_start, rest) {}
GSY_INVARIANT(false_from_the_start, set_up) { GSY_CHECK(t, *self != 0); }
GSY_INVARIANT(false_from_the_start, zulu) { GSY_CHECK(t, *self < 0); }
GSY_INVARIANT(false_from_the_start, alpha) { GSY_CHECK(t, *self < 0); }

GSY_MACHINE(undone, int);
GSY_RULE(undone, advance) { ++*self; }
GSY_INVARIANT(undone, skips_three) { GSY_CHECK(t, *self != 3); }

GSY_MACHINE(fails_in_rule, int);
GSY_RULE(fails_in_rule, step) {
    log_line("step ");
    GSY_CHECK(t, ++*self < 2);
}
GSY_INVARIANT(fails_in_rule, logs) { log_line("invariant "); }
GSY_TEARDOWN(fails_in_rule) { log_line("teardown\n"); }

GSY_MACHINE(discarded_in_setup, int);
GSY_SETUP(discarded_in_setup) { gsy_assume(t, false); }
GSY_RULE(discarded_in_setup, step) { log_line("step "); }
GSY_TEARDOWN(discarded_in_setup) { log_line("teardown\n"); }

struct bounded {
    int capacity, size, pushes;
};
GSY_MACHINE(guarded, struct bounded);
GSY_SETUP(guarded) { self->capacity = (int)gsy_int(t, "capacity", 1, 16); }
GSY_RULE_IF(guarded, push, self->size < self->capacity) {
    if (++self->size > self->capacity) abort();
    GSY_CHECK(t, ++self->pushes < 3);
}
GSY_RULE_IF(guarded, pop, self->size > 0) {
    if (--self->size < 0) abort();
}

GSY_MACHINE(picky, int, .max_steps = 5);
GSY_RULE(picky, step) {
    gsy_note(t, "tried");
    gsy_assume(t, gsy_int(t, "x", 0, 3) == 2);
    gsy_show(t, "%d", ++*self);
    GSY_CHECK(t, *self < 5);
}

GSY_MACHINE(dead_rule, int, .cases = 100);
GSY_RULE(dead_rule, alive) {}
GSY_RULE(dead_rule, dead) { gsy_assume(t, false); }

GSY_MACHINE(stuck, int, .cases = 100);
GSY_RULE_IF(stuck, never, *self) {}

GSY_MACHINE(weighted, int, .cases = 3000);
GSY_RULE(weighted, light) {}
GSY_RULE(weighted, heavy, .weight = 9) {}

GSY_MACHINE(long_runs, int, .max_steps = 50000, .cases = 20);
GSY_RULE(long_runs, step) { GSY_CHECK(t, ++*self <= 50000); }
GSY_TEARDOWN(long_runs) { gsy_sometimes(t, "all the way", *self == 50000); }

struct objects {
    gsy_pool *pool;
    int names[100];
    size_t made, taken;
};
GSY_MACHINE(pooled, struct objects, .cases = 500);
GSY_SETUP(pooled) { self->pool = gsy_pool_new(t, "object"); }
GSY_RULE(pooled, make) {
    self->names[self->made] = (int)gsy_int(t, "name", 0, 99);
    gsy_pool_add(self->pool, &self->names[self->made++]);
}
GSY_RULE(pooled, use) { log_line(*(int *)gsy_pool_pick(self->pool) == 7 ? "seven " : "other "); }

GSY_MACHINE(takes_two, struct objects, .cases = 500);
GSY_SETUP(takes_two) { self->pool = gsy_pool_new(t, "object"); }
GSY_RULE(takes_two, make) { gsy_pool_add(self->pool, &self->names[self->made++]); }
GSY_RULE(takes_two, join) {
    GSY_CHECK(t, gsy_pool_take(self->pool) !=
                     gsy_pool_take(self->pool)); /* NOLINT(misc-redundant-expression) */
    self->taken += 2;
}
GSY_INVARIANT(takes_two, kept) {
    GSY_CHECK_EQ(t, gsy_pool_size(self->pool), self->made - self->taken);
}

GSY_MACHINE(counter, int, .nested = true, .max_steps = 10);
GSY_RULE(counter, add) { *self += (int)gsy_int(t, "amount", 0, 5); }

GSY_TEST(runs_a_machine) {
    int total = (int)gsy_int(t, "start", 0, 3);
    GSY_RUN(t, counter, &total);
    GSY_CHECK(t, total < 13);
}

GSY_TEST(needle, .cases = 10) { GSY_CHECK(t, gsy_int(t, "x", 0, INT32_MAX) != 123456789); }
GSY_REGRESSION(
gainsay case 1
test needle
// check failed.
x=123456789
end
);

GSY_TEST(every_draw) {
    int16_t numbers[4];
    double reals[2];
    gsy_pool *pool = gsy_pool_new(t, "a pool");
    gsy_pool_add(pool, NULL);
    gsy_pool_pick(pool);
    bool all = gsy_int(t, "end", INT64_MIN, -5) < 0 && gsy_uint(t, "step", UINT64_MAX, UINT64_MAX);
    all &=
        gsy_bool(t, "b") && gsy_double(t, "d", 0.1, 0.1) > 0 && gsy_any_float(t, "f") == -INFINITY;
    all &= GSY_CHOICE(t, "colour", "red", "true", "sky blue") == 2;
    all &= *gsy_text_from(t, "text", "\"é\n", 2, 2) == '\n' &&
           *gsy_bytes(t, "bytes", 1, 2, NULL) > 200;
    all &= gsy_int_array(t, "numbers", numbers, sizeof *numbers, 2, 4, -9, -1) > 0;
    all &= gsy_double_array(t, "reals", reals, 1, 2, 1.5, 1.75) > 0;
    GSY_EACH (t, "rows", 1, 2) {
        GSY_GROUP(t, "point");
        gsy_int(t, "x", 1, 2);
    }
    GSY_CHECK(t, !all);
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
