#include <criterion/criterion.h>

#define HOST_ASSERT cr_assert
#include "machine.h"

Test(machines, checks) { cr_assert_eq(run_machine("checks"), 0); }
Test(machines, crashes) { cr_assert_eq(run_machine("crashes"), 0); }
Test(machines, asserts) { cr_assert_eq(run_machine("asserts"), 0); }
Test(machines, holds) { cr_assert_eq(run_machine("holds"), 0); }
