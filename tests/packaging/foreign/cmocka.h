/* The part of cmocka that the core suites use, for targets that Debian has no cmocka for. A failed
 * assertion aborts the suite. */
#ifndef TESTS_FOREIGN_CMOCKA_H
#define TESTS_FOREIGN_CMOCKA_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
};

__attribute__((noreturn)) static inline void fail_at(const char *file, int line) {
    fprintf(stderr, "\n%s:%d: failed\n", file, line);
    abort();
}

static inline int run_each(const struct CMUnitTest *tests, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fprintf(stderr, "%s\n", tests[i].name);
        tests[i].run(&(void *){NULL});
    }
    return 0;
}

static inline int is_in_range(uintmax_t value, uintmax_t low, uintmax_t high) {
    return low <= value && value <= high;
}

#define cmocka_unit_test(function) \
    { #function, function }
#define cmocka_run_group_tests(tests, ...) run_each(tests, sizeof(tests) / sizeof *(tests))
#define _fail fail_at
#define fail_msg(...) (fprintf(stderr, __VA_ARGS__), fail_at(__FILE__, __LINE__))
#define assert_true(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__))
#define assert_false(condition) assert_true(!(condition))
#define assert_non_null assert_true
#define assert_null assert_false
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_in_range(value, low, high) assert_true(is_in_range(value, low, high))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)

#endif
