#include <gtest/gtest.h>

#define HOST_ASSERT EXPECT_TRUE
#include "machine.h"

TEST(machines, checks) { EXPECT_EQ(run_machine("checks"), 0); }
TEST(machines, crashes) { EXPECT_EQ(run_machine("crashes"), 0); }
TEST(machines, asserts) { EXPECT_EQ(run_machine("asserts"), 0); }
TEST(machines, holds) { EXPECT_EQ(run_machine("holds"), 0); }
