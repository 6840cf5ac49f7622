/* Tests that solve programs. This is both C and C++. */
#include <gainsay/clingo.h>
#include <gainsay/gainsay.h>

static void check(gsy_case *t, const char *program, const char *argument) {
    const char *arguments[] = {argument, NULL};
    gsy_clingo_options options =
        GSY_INIT(gsy_clingo_options, .program = program, .arguments = arguments);
    gsy_spec *spec =
        GSY_AND(gsy_all(GSY_ITEM_OR(gsy_clingo_contains("a"), gsy_clingo_contains("b"))),
                GSY_OR(gsy_any(gsy_item_true()), gsy_constant(false, true)));
    gsy_clingo_solve(gsy_watch(t, "a or b", spec, NULL), &options);
}

GSY_TEST(holds) { check(t, "a; b.", NULL); }
GSY_TEST(violated) { check(t, "a; b; c.", NULL); }
GSY_TEST(limited) { check(t, "a; b.", "--models=1"); }
GSY_TEST(misspelt) { check(t, "a; bb. :- bb.", NULL); }
GSY_TEST(unreadable) { check(t, "a;", NULL); }

int main(int argc, char **argv) { return gsy_main(argc, argv); }
