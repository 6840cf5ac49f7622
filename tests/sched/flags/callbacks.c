/* Calls through pointers, between a write and the relaxed store that seems to publish it. They hide
 * the race only if they lead to code that may synchronise. */
#include <gainsay/gainsay.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef int callback(int value);

static int data, counter;
static atomic_int flag;
static callback *chosen;

static int twice(int value) { return 2 * value; } /* too plain to get any hook */
static int count(int value) { return counter += value; }

static int fence(int value) {
    __asm__ volatile("mfence" ::: "memory");
    return value;
}

static void *publish_after_one(void *unused) {
    callback *own = chosen;
    data = 1;
    if (own) own(1);
    atomic_store_explicit(&flag, 1, memory_order_relaxed);
    return unused;
}

static __attribute__((noinline)) void call_chosen(void) { chosen(1); }

static void *publish_after_global(void *unused) {
    data = 1;
    call_chosen();
    atomic_store_explicit(&flag, 1, memory_order_relaxed);
    return unused;
}

/* Only the first of many is the chosen one. */
static void *publish_after_many(void *unused) {
    callback *own = chosen, *volatile const plain = twice, *next = plain;
    data = 1;
    for (int i = 0; i < 100; i++, own = next)
        own(i);
    atomic_store_explicit(&flag, 1, memory_order_relaxed);
    return unused;
}

static void hand_over(gsy_case *t, void *(*publish)(void *), callback *between) {
    pthread_t thread;
    data = counter = 0;
    flag = 0;
    chosen = between;
    pthread_create(&thread, NULL, publish, NULL);
    int seen = atomic_load_explicit(&flag, memory_order_acquire) ? data : 1;
    pthread_join(thread, NULL);
    GSY_CHECK_EQ(t, seen, 1);
}

GSY_TEST(racy_past_none, .scheduled = true) { hand_over(t, publish_after_one, NULL); }
GSY_TEST(racy_past_plain, .scheduled = true) { hand_over(t, publish_after_one, twice); }
GSY_TEST(racy_past_hooks, .scheduled = true) { hand_over(t, publish_after_one, count); }
GSY_TEST(racy_past_libc, .scheduled = true) { hand_over(t, publish_after_one, abs); }
GSY_TEST(racy_past_global, .scheduled = true) { hand_over(t, publish_after_global, twice); }

GSY_TEST(right_with_fence, .scheduled = true) { hand_over(t, publish_after_one, fence); }
GSY_TEST(right_among_many, .scheduled = true) { hand_over(t, publish_after_many, fence); }

static void *publish_after_a_change(void *unused) {
    for (int round = 0; round < 2; round++) {
        chosen = round ? fence : twice;
        data = 1;
        call_chosen();
    }
    atomic_store_explicit(&flag, 1, memory_order_relaxed);
    return unused;
}

GSY_TEST(right_after_a_change, .scheduled = true) { hand_over(t, publish_after_a_change, NULL); }

static void *publish_by_release(void *unused) {
    data = 1;
    atomic_store_explicit(&flag, 1, memory_order_release);
    return unused;
}

/* Without optimisation, clang announces the load of `place` alone. */
static int load_in_assembly(const atomic_int *place) {
    int value;
    __asm__ volatile("movl %1, %0" : "=r"(value) : "m"(*(const int *)place) : "memory");
    return value;
}

GSY_TEST(right_with_a_load_in_assembly, .scheduled = true) {
    pthread_t thread;
    flag = 0;
    pthread_create(&thread, NULL, publish_by_release, NULL);
    GSY_CHECK(t, !load_in_assembly(&flag) || data == 1);
    pthread_join(thread, NULL);
}

#pragma GCC diagnostic ignored "-Wpedantic" /* computed gotos are GNU's */

static void *interpret(void *result) {
    static const void *const labels[] = {&&add, &&multiply, &&end};
    static unsigned char program[] = {0, 1, 0, 1, 1, 2};
    const unsigned char *next = program;
    int value = 0;
    goto *labels[*next++];
add:
    value += 3;
    goto *labels[*next++];
multiply:
    value *= 2;
    goto *labels[*next++];
end:
    *(int *)result = value;
    return NULL;
}

GSY_TEST(right_with_gotos, .scheduled = true) {
    pthread_t thread;
    int one = 0, other = 0;
    pthread_create(&thread, NULL, interpret, &one);
    interpret(&other);
    pthread_join(thread, NULL);
    GSY_CHECK(t, one == 36 && other == 36);
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
