/* libhegel is an engine that leaves its C front to others. This is one with gainsay's names, so
 * that the very same sources of the workloads and challenges run on it. It has only what they use.
 */
#ifndef BENCH_ENGINE_HEGEL_FRONT_H
#define BENCH_ENGINE_HEGEL_FRONT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct gsy_case gsy_case;
typedef struct gsy_pool gsy_pool;
typedef void front_action(gsy_case *t, void *self);

typedef struct {
    const char *name;
    size_t state_size;
    int64_t max_steps;
    front_action *setup, *teardown; /* a property is all setup */
    struct {
        const char *name;
        front_action *action;
    } rules[8];
    size_t rule_count;
} front_test;

void front_register(front_test *test);
void front_add_rule(front_test *test, const char *name, front_action *action);
_Noreturn void front_fail(gsy_case *t);
size_t front_choice(gsy_case *t, const char *label, const char *const *names);
gsy_case *front_open_group(gsy_case *t, const char *label);
void front_close_group(gsy_case *const *t);
void front_open_list(gsy_case *t, const char *label, size_t min, size_t max);
bool front_next_item(gsy_case *t);

int gsy_main(int argc, char **argv);
int64_t gsy_int(gsy_case *t, const char *label, int64_t min, int64_t max);
uint64_t gsy_uint(gsy_case *t, const char *label, uint64_t min, uint64_t max);
size_t gsy_int_array(gsy_case *t, const char *label, int32_t *items, size_t item_size,
                     size_t min_count, size_t max_count, int64_t min, int64_t max);
void gsy_assume(gsy_case *t, bool condition);
void *gsy_alloc(gsy_case *t, size_t size);
gsy_pool *gsy_pool_new(gsy_case *t, const char *label);
void gsy_pool_add(gsy_pool *pool, void *object);
void *gsy_pool_pick(gsy_pool *pool);
void *gsy_pool_take(gsy_pool *pool);

#define FRONT_UNUSED __attribute__((unused))
#define FRONT_PART(test, id, condition, registration)                             \
    static void id##_body(gsy_case *t, test##_state *self);                       \
    static void id(gsy_case *t, void *state) {                                    \
        test##_state *self = state;                                               \
        gsy_assume(t, condition);                                                 \
        id##_body(t, self);                                                       \
    }                                                                             \
    __attribute__((constructor)) static void id##_declare(void) { registration; } \
    static void id##_body(gsy_case *t FRONT_UNUSED, test##_state *self FRONT_UNUSED)

#define GSY_MACHINE(test, type, option)                                                  \
    static front_test test##_test = {.name = #test, .state_size = sizeof(type), option}; \
    __attribute__((constructor)) static void test##_declare(void) {                      \
        front_register(&test##_test);                                                    \
    }                                                                                    \
    typedef type test##_state
#define GSY_SETUP(test) FRONT_PART(test, test##_setup, true, test##_test.setup = test##_setup)
#define GSY_TEARDOWN(test) FRONT_PART(test, test##_end, true, test##_test.teardown = test##_end)
#define GSY_RULE_IF(test, rule, condition)        \
    FRONT_PART(test, test##_on_##rule, condition, \
               front_add_rule(&test##_test, #rule, test##_on_##rule))
#define GSY_RULE(test, rule) GSY_RULE_IF(test, rule, true)
#define GSY_TEST(test)                       \
    GSY_MACHINE(test, char, .max_steps = 0); \
    GSY_SETUP(test)

#define GSY_CHECK(t, condition) ((condition) ? (void)0 : front_fail(t))
#define GSY_CHECK_EQ(t, a, b) GSY_CHECK(t, (a) == (b))
#define GSY_CHOICE(t, label, ...) front_choice(t, label, (const char *[]){__VA_ARGS__, NULL})
#define GSY_EACH(t, label, min, max) for (front_open_list(t, label, min, max); front_next_item(t);)

/* NOLINTBEGIN(bugprone-macro-parentheses): it is a declaration */
#define GSY_GROUP(t, label)                                                     \
    gsy_case *front_group __attribute__((cleanup(front_close_group), unused)) = \
        front_open_group(t, label)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
