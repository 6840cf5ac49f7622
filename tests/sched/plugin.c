/* A plugin with the scheduler's flags. Its two builds have the same layout, but only one calls
 * functions that synchronise. */
#include "plugin.h"

#include "quiet_lock.h"

#include <pthread.h>

static int table[8], data, flag;
static atomic_int locks[2];

__attribute__((constructor)) static void fill_table(void) {
    for (int i = 0; i < 8; i++)
        table[i] = i;
}

__attribute__((destructor)) static void empty_table(void) {
    for (int i = 0; i < 8; i++)
        table[i] = 0;
}

static int read_table(void) { return table[1]; }

static void *publish(void *unused) {
    data = 1;
    RAISE(&flag);
    return unused;
}

static int hand_over(void) {
    pthread_t thread;
    data = flag = 0;
    pthread_create(&thread, NULL, publish, NULL);
    int seen = IS_RAISED(&flag) ? data : 1;
    pthread_join(thread, NULL);
    return seen;
}

static void take_both(int first) {
    quiet_take(&locks[first]);
    quiet_take(&locks[!first]);
    quiet_give(&locks[!first]);
    quiet_give(&locks[first]);
}

const plugin_calls plugin = {read_table, hand_over, take_both};
