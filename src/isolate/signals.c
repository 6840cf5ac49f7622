#include "isolate/isolate.h"

#include <signal.h>

static const int taken_signals[] = {SIGINT, SIGTERM, SIGCHLD, SIGPIPE, SIGXFSZ};
static struct sigaction host_actions[GSY_COUNT(taken_signals)];
static volatile sig_atomic_t interrupt_count;

static void count_interrupt(int number) {
    (void)number;
    interrupt_count++;
}

/* A host that reaps or ignores children would take a worker's status. A closed pipe or a full file
 * must be an error that can be reported, not the end of the process. */
void gsy_signals_take(void) {
    interrupt_count = 0;
    for (size_t i = 0; i < GSY_COUNT(taken_signals); i++) {
        int number = taken_signals[i];
        struct sigaction action = {.sa_flags = SA_RESTART};
        action.sa_handler = number == SIGCHLD                       ? SIG_DFL
                            : number == SIGINT || number == SIGTERM ? count_interrupt
                                                                    : SIG_IGN;
        sigaction(number, &action, &host_actions[i]);
    }
}

void gsy_signals_restore(void) {
    for (size_t i = 0; i < GSY_COUNT(taken_signals); i++)
        sigaction(taken_signals[i], &host_actions[i], NULL);
}

int gsy_interrupts(void) { return interrupt_count; }
