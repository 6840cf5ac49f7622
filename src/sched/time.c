/* Virtual time. It stands still while threads work, and jumps to the next deadline when they all
 * wait, so a sleep of an hour costs no more than any other point. */
#include "sched/thread.h"

#include <errno.h>
#include <sys/time.h>
#include <unistd.h>

#define NS_PER_SECOND UINT64_C(1000000000)
#define REALTIME_START_S UINT64_C(1700000000)
#define MONOTONIC_START_S UINT64_C(1000)
/* About 146 years. A wait for longer than that is a wait for ever. */
#define VIRTUAL_TIME_MAX (UINT64_C(1) << 62)

enum { CLOCK_READING_NS = 1000, EFFORT_PER_CHARGE = 1 << 12, SANITIZER_CLOCK_SIZE = 128 };

gsy_virtual_clock gsy_clock;

uint64_t gsy_next_deadline(void) {
    uint64_t next = GSY_NEVER;
    for (size_t i = 0; i < gsy_live.count; i++) {
        const gsy_wait *wait = gsy_live.at[i]->wait;
        if (wait && wait->deadline > gsy_clock.now) next = GSY_MIN(next, wait->deadline);
    }
    return next;
}

/* Each charge is a fraction of the time gone by, so a busy wait of any length is soon over. */
void gsy_charge_effort(void) {
    gsy_clock.effort -= EFFORT_PER_CHARGE;
    uint64_t then = gsy_clock.now + 100000 + (gsy_clock.now - gsy_clock.settled) / 32;
    uint64_t deadline = gsy_next_deadline();
    if (then < deadline)
        gsy_clock.now = GSY_MIN(then, VIRTUAL_TIME_MAX);
    else
        gsy_clock = (gsy_virtual_clock){.now = deadline, .settled = deadline};
}

/* 0 for the clocks that stay real, which measure CPU time. */
static uint64_t clock_start_s(clockid_t clock) {
    switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_TAI: return REALTIME_START_S;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_BOOTTIME: return MONOTONIC_START_S;
    default: return 0;
    }
}

static bool has_valid_nanoseconds(const struct timespec *time) {
    return time->tv_nsec >= 0 && (uint64_t)time->tv_nsec < NS_PER_SECOND;
}

static uint64_t deadline_after(uint64_t from, uint64_t seconds, long nanoseconds) {
    if (seconds >= VIRTUAL_TIME_MAX / NS_PER_SECOND) return GSY_NEVER;
    uint64_t deadline = from + seconds * NS_PER_SECOND + (uint64_t)nanoseconds;
    return deadline < VIRTUAL_TIME_MAX ? deadline : GSY_NEVER;
}

bool gsy_deadline_at(clockid_t clock, const struct timespec *time, uint64_t *deadline) {
    uint64_t start = clock_start_s(clock);
    if (!start || !has_valid_nanoseconds(time)) return false;
    bool past = time->tv_sec < (time_t)start;
    *deadline = past ? 0 : deadline_after(0, (uint64_t)time->tv_sec - start, time->tv_nsec);
    return true;
}

static struct timespec read_virtual_clock(gsy_thread *self, clockid_t clock, const void *site) {
    gsy_point(self, GSY_OP_CLOCK, NULL, 0, site);
    uint64_t now = gsy_clock.now += CLOCK_READING_NS;
    return (struct timespec){(time_t)(clock_start_s(clock) + now / NS_PER_SECOND),
                             (long)(now % NS_PER_SECOND)};
}

static void sleep_until(gsy_thread *self, uint64_t deadline, const void *site) {
    if (deadline <= gsy_clock.now)
        gsy_point(self, GSY_OP_YIELD, NULL, 0, site);
    else
        gsy_await(self, (gsy_event){GSY_OP_SLEEP, 0, NULL, site},
                  &(gsy_wait){gsy_never_ready, deadline, .cancellable = true});
    gsy_test_cancel(self);
}

int gsy_sleep_for(gsy_thread *self, const struct timespec *duration, const void *site) {
    if (duration->tv_sec < 0 || !has_valid_nanoseconds(duration)) return EINVAL;
    sleep_until(self, deadline_after(gsy_clock.now, (uint64_t)duration->tv_sec, duration->tv_nsec),
                site);
    return 0;
}

/* The sanitizers' allocator reads the clock from here, and may be linked into the program. */
__attribute__((weak)) uint64_t
sanitizer_clock(void) __asm__("_ZN11__sanitizer17MonotonicNanoTimeEv");

static bool is_sanitizer_clock(const void *site) {
    return sanitizer_clock && (uintptr_t)site - (uintptr_t)sanitizer_clock < SANITIZER_CLOCK_SIZE;
}

GSY_STAND_IN int clock_gettime(clockid_t clock, struct timespec *time) {
    if (!gsy_caller_at(GSY_CALLER) || !clock_start_s(clock) || is_sanitizer_clock(GSY_CALLER))
        return GSY_ORIGINAL(clock_gettime)(clock, time);
    *time = read_virtual_clock(gsy_self, clock, GSY_CALLER);
    return 0;
}

GSY_STAND_IN int gettimeofday(struct timeval *restrict time, void *restrict zone) {
    if (!gsy_self || zone) {
        int result = GSY_ORIGINAL(gettimeofday)(time, zone);
        if (!gsy_self) return result;
    }
    struct timespec now = read_virtual_clock(gsy_self, CLOCK_REALTIME, GSY_CALLER);
    *time = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    return 0;
}

GSY_STAND_IN time_t time(time_t *copy) {
    if (!gsy_self) return GSY_ORIGINAL(time)(copy);
    time_t now = read_virtual_clock(gsy_self, CLOCK_REALTIME, GSY_CALLER).tv_sec;
    if (copy) *copy = now;
    return now;
}

GSY_STAND_IN int timespec_get(struct timespec *time, int base) {
    if (!gsy_self || base != TIME_UTC) return GSY_ORIGINAL(timespec_get)(time, base);
    *time = read_virtual_clock(gsy_self, CLOCK_REALTIME, GSY_CALLER);
    return base;
}

GSY_STAND_IN int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                                 struct timespec *remaining) {
    if (!gsy_self || !clock_start_s(clock))
        return GSY_ORIGINAL(clock_nanosleep)(clock, flags, time, remaining);
    if (!(flags & TIMER_ABSTIME)) return gsy_sleep_for(gsy_self, time, GSY_CALLER);
    uint64_t deadline;
    if (!gsy_deadline_at(clock, time, &deadline)) return EINVAL;
    sleep_until(gsy_self, deadline, GSY_CALLER);
    return 0;
}

GSY_STAND_IN int nanosleep(const struct timespec *duration, struct timespec *remaining) {
    if (!gsy_self) return GSY_ORIGINAL(nanosleep)(duration, remaining);
    return gsy_as_errno(gsy_sleep_for(gsy_self, duration, GSY_CALLER));
}

GSY_STAND_IN int usleep(useconds_t microseconds) {
    if (!gsy_self) return GSY_ORIGINAL(usleep)(microseconds);
    struct timespec duration = {microseconds / 1000000, microseconds % 1000000 * 1000L};
    return gsy_sleep_for(gsy_self, &duration, GSY_CALLER);
}

GSY_STAND_IN unsigned sleep(unsigned seconds) {
    if (!gsy_self) return GSY_ORIGINAL(sleep)(seconds);
    gsy_sleep_for(gsy_self, &(struct timespec){seconds, 0}, GSY_CALLER);
    return 0;
}

GSY_STAND_IN int pause(void) {
    if (!gsy_self) return GSY_ORIGINAL(pause)();
    sleep_until(gsy_self, GSY_NEVER, GSY_CALLER);
    return gsy_as_errno(EINTR);
}
