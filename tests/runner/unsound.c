/* Subjects for sanitizers.c, built with ASan and with a UBSan that reports and goes on. */
#include <gainsay/gainsay.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNSOUND(name, harm)                                             \
    GSY_MACHINE(name, struct tally, .max_steps = 20);                   \
    GSY_RULE(name, rest) { gsy_bool(t, "noise"); }                      \
    GSY_RULE(name, add) {                                               \
        if (gsy_int(t, "x", 0, 100) > 50 && ++self->count == 2) (harm); \
    }

struct tally {
    int count;
    char *volatile memory;
};

static volatile int largest = INT_MAX, eight = 8;

static void overrun(void) {
    volatile char *bytes = malloc(8);
    bytes[eight] = 1;
    free((char *)bytes);
}

UNSOUND(overruns, overrun())
UNSOUND(overruns_case_memory, ((volatile char *)gsy_alloc(t, 8))[eight] = 1)
UNSOUND(overflows, largest = largest + 1)
UNSOUND(leaks, self->memory = malloc(24))

/* None of this is a leak: a cache that stays reachable, stdio's buffer, and discarded cases. */
GSY_TEST(sound, .cases = 100) {
    static char *cache[4];
    int64_t slot = gsy_int(t, "slot", 0, 3);
    if (!cache[slot]) cache[slot] = strdup("kept");
    printf("%s\n", cache[slot]);
    char *volatile scratch = malloc(8);
    gsy_assume(t, slot != 2);
    free(scratch);
}

GSY_MACHINE(leaks_when_rejected, struct tally, .max_steps = 20);
GSY_RULE(leaks_when_rejected, careless) {
    self->memory = malloc(8);
    gsy_assume(t, gsy_bool(t, "go"));
    free(self->memory);
}

static __attribute__((noinline)) void leak_in_host(void) {
    static char *volatile lost;
    for (int i = 0; i < 8; i++)
        lost = malloc(100);
    lost = lost ? NULL : lost;
}

int main(int argc, char **argv) {
    if (getenv("HOST_LEAKS")) leak_in_host();
    return gsy_main(argc, argv);
}
