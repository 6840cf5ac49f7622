#ifndef TESTS_SCHED_PLUGIN_H
#define TESTS_SCHED_PLUGIN_H

typedef struct {
    int (*read_table)(void), (*hand_over)(void); /* each returns 1 */
    void (*take_both)(int first);
} plugin_calls;

extern const plugin_calls plugin;

/* plugin_library.c */
void really_raise(int *flag);
int really_is_raised(const int *flag);
void never_raise(const int *flag);
int never_is_raised(const int *flag);
extern void (*const release_block)(void *block);

#endif
