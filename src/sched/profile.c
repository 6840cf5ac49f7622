/* Learns from watched runs how long a run is and what its threads contend for. */
#include "sched/strategy.h"

#include <string.h>

enum {
    PROFILE_INTERVAL = 64, /* runs between watched ones, after the first few */
    PROFILE_EVENTS_MAX = 1 << 14,
    PROFILE_LOCATIONS_MAX = 32,
    PROFILE_TABLE_BITS = 15,
    CONTENDED_SITE_BITS = 12,
};

typedef struct {
    const void *object, *site;
    uint32_t thread;
    uint32_t first; /* the first event on the same object; only that one has the marks below */
    bool access, written, shared;
} profiled_event;

static struct {
    uint64_t runs;
    bool focused;
    uint64_t points, promising_points;
    size_t location_count, site_count;
    gsy_location locations[PROFILE_LOCATIONS_MAX];
    const void *sites[1 << CONTENDED_SITE_BITS];
} profile;

static profiled_event profiled_events[PROFILE_EVENTS_MAX];
static uint64_t profiled_count; /* may pass the number that are kept */

void gsy_forget_profile(void) { memset(&profile, 0, sizeof profile); }

bool gsy_begin_profile(void) {
    profiled_count = 0;
    profile.focused = profile.site_count && gsy_roll(4);
    uint64_t run = profile.runs++;
    return run % PROFILE_INTERVAL == 0 || (run < PROFILE_INTERVAL && (run & (run - 1)) == 0);
}

void gsy_profile_event(const gsy_thread *thread) {
    if (gsy_live.count < 2 || profiled_count++ >= PROFILE_EVENTS_MAX) return;
    const gsy_event *event = &thread->next;
    profiled_events[profiled_count - 1] = (profiled_event){
        .object = event->size ? event->object : NULL,
        .site = event->site,
        .thread = thread->number,
        .access = gsy_is_access(event),
        .written = !gsy_only_reads(event),
    };
}

static size_t pointer_bucket(const void *pointer, int bits) {
    return (uintptr_t)pointer * 0x9e3779b97f4a7c15U >> (64 - bits);
}

static const void **contended_site_slot(const void *site) {
    size_t i = pointer_bucket(site, CONTENDED_SITE_BITS);
    while (profile.sites[i] && profile.sites[i] != site)
        i = (i + 1) % GSY_COUNT(profile.sites);
    return &profile.sites[i];
}

bool gsy_is_promising(const gsy_event *event) {
    return !profile.focused || !gsy_is_access(event) || *contended_site_slot(event->site);
}

/* Runs differ in length, so this varies up to a little more than the one that was watched. */
uint64_t gsy_expected_points(void) {
    uint64_t points = profile.focused ? profile.promising_points : profile.points;
    return !profile.points ? 32 : gsy_roll(4) ? points + 1 : 2 * points + 1;
}

const gsy_location *gsy_any_location(void) {
    return profile.location_count ? &profile.locations[gsy_roll(profile.location_count)] : NULL;
}

bool gsy_location_has_site(const gsy_location *location, const void *site) {
    for (size_t i = 0; i < location->site_count; i++)
        if (location->sites[i] == site) return true;
    return false;
}

static void group_events_by_object(uint32_t count) {
    static uint16_t table[1 << PROFILE_TABLE_BITS]; /* one more than an event's index */
    int bits = 33 - __builtin_clz((count - 1) | 1);
    size_t size = (size_t)1 << bits;
    memset(table, 0, size * sizeof *table);
    for (uint32_t i = 0; i < count; i++) {
        profiled_event *event = &profiled_events[i];
        size_t bucket = pointer_bucket(event->object, bits);
        while (table[bucket] && profiled_events[table[bucket] - 1].object != event->object)
            bucket = (bucket + 1) % size;
        if (!table[bucket]) table[bucket] = (uint16_t)(i + 1);
        event->first = table[bucket] - 1U;
        profiled_event *first = &profiled_events[event->first];
        first->written |= event->written;
        first->shared |= event->thread != first->thread;
    }
}

static bool is_contended(const profiled_event *event) {
    const profiled_event *first = &profiled_events[event->first];
    return first->object && first->shared && first->written;
}

static void describe_location(gsy_location *location, uint32_t first, uint32_t count) {
    *location = (gsy_location){0};
    for (uint32_t i = first; i < count; i++) {
        const profiled_event *event = &profiled_events[i];
        if (event->first != first) continue;
        location->total++;
        location->accesses[event->thread % GSY_LOCATION_THREADS]++;
        if (location->site_count < GSY_LOCATION_SITES &&
            !gsy_location_has_site(location, event->site))
            location->sites[location->site_count++] = event->site;
    }
    for (uint32_t i = 0; i < first; i++)
        if (profiled_events[i].first == i &&
            gsy_location_has_site(location, profiled_events[i].site))
            location->rank = (location->rank + 1) % GSY_LOCATION_RANKS;
}

/* Picks by access, so that an address is as likely to be picked as it is busy. */
static void pick_locations(uint32_t count) {
    uint32_t picked[PROFILE_LOCATIONS_MAX] = {0}, seen = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_contended(&profiled_events[i])) continue;
        uint64_t slot = seen < PROFILE_LOCATIONS_MAX ? seen : gsy_roll(seen + 1);
        if (slot < PROFILE_LOCATIONS_MAX) picked[slot] = profiled_events[i].first;
        seen++;
    }
    if (!seen) return;
    profile.location_count = GSY_MIN(seen, PROFILE_LOCATIONS_MAX);
    for (size_t i = 0; i < profile.location_count; i++) {
        if (i && picked[i] == picked[i - 1])
            profile.locations[i] = profile.locations[i - 1];
        else
            describe_location(&profile.locations[i], picked[i], count);
    }
}

void gsy_end_profile(void) {
    uint32_t count = (uint32_t)GSY_MIN(profiled_count, PROFILE_EVENTS_MAX), promising = 0;
    if (!count) return;
    group_events_by_object(count);
    for (uint32_t i = 0; i < count; i++) {
        const void **slot = contended_site_slot(profiled_events[i].site);
        if (!*slot && is_contended(&profiled_events[i]) &&
            profile.site_count < GSY_COUNT(profile.sites) / 2) {
            *slot = profiled_events[i].site;
            profile.site_count++;
        }
        promising += !profiled_events[i].access || *slot;
    }
    profile.points = profiled_count;
    profile.promising_points = promising * profiled_count / count;
    pick_locations(count);
    memset(profiled_events, 0, count * sizeof *profiled_events); /* or they would hide leaks */
}
