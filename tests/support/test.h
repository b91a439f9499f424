// Check tests that register themselves. Each file is one test case, named after the file:
// `CK_RUN_CASE=test_tree build/tests/geometry` runs test_tree.c alone.
#pragma once

#include "tests/support/random.h"

#include <check.h>
#include <math.h>
#include <stdint.h>

void test_register(const TTest *test, int rounds);

// Runs the body `rounds` times, each in a process of its own, with the round's number in `_i`.
#define TEST_ROUNDS(name, rounds)                                                                                      \
    static const TTest *name;                                                                                          \
    __attribute__((constructor)) static void register_##name(void) {                                                   \
        test_register(name, rounds);                                                                                   \
    }                                                                                                                  \
    START_TEST(name)

#define TEST(name) TEST_ROUNDS(name, 1)

// Check's own assertions write to a file each time they pass, which is slow in a loop. These speak only on failure.
#define EXPECT(condition) ((condition) ? (void)0 : ck_abort_msg("not true: %s", #condition))

#define EXPECT_NEAR(value, right, tolerance) test_expect_near(value, right, tolerance, #value, __FILE__, __LINE__)

void test_expect_near(double value, double right, double tolerance, const char *text, const char *file, int line);
