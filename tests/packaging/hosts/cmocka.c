#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define HOST_ASSERT assert_true
#include "machine.h"

static void machine_passes(void **name) { assert_int_equal(run_machine(*name), 0); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(machine_passes, "checks"),
        cmocka_unit_test_prestate(machine_passes, "crashes"),
        cmocka_unit_test_prestate(machine_passes, "asserts"),
        cmocka_unit_test_prestate(machine_passes, "holds"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
