#include "base/base.h"

#include <time.h>

int (*gsy_read_clock)(clockid_t clock, struct timespec *time) = clock_gettime;

uint64_t gsy_now_ns(void) {
    struct timespec now;
    gsy_read_clock(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}
