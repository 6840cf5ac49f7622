/* Tests whose names mean something to CMake, a glob or the command line. One of them fails. */
#include <gainsay/gainsay.h>

static void pass(gsy_case *t, void *data) { GSY_CHECK(t, !data); }

int main(int argc, char **argv) {
    static const char *const names[] = {"a*", "a b", "[x", "y;z]", "--help", "${q}\"", "é\\"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        gsy_register(gsy_test_new(names[i], pass, NULL, NULL));
    gsy_register(gsy_test_new("abc", pass, argv, NULL));
    return gsy_main(argc, argv);
}
