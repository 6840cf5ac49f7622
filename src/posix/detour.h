/* Detours: system calls that are seen by rewriting the code that makes them.
 *
 * A stand-in misses what libc does inside stdio. The trap costs a signal for each call, stops a
 * debugger, and misses threads that have not joined it. So each `syscall` instruction of the
 * program and its libraries that may make one of some calls gets a jump, just before it, to a few
 * instructions that offer the call to a taker. They exist on x86-64 alone. */
#ifndef GSY_DETOUR_H
#define GSY_DETOUR_H

#include "os/kernel.h"

enum { GSY_CALL_NUMBERS = 512 };

/* ---- detour_entry.c */

/* Only the calls whose numbers are set here are offered, and of fcntl only F_SETFL. The taker
 * returns whether it has dealt with one, and runs on the caller's stack, perhaps inside malloc or a
 * signal handler. */
extern volatile bool gsy_detoured_calls[GSY_CALL_NUMBERS];
extern bool (*gsy_detour_taker)(gsy_system_call *call, long *result);

/* Not a function of C's. It is called below the red zone, with a system call's registers and with
 * its site in rcx, and sets the zero flag if the call is still to be made. */
void gsy_detour_entry(void);

/* ---- detour.c */

/* Lays detours in the modules that have none yet. Returns NULL, or why some call stays unseen. */
const char *gsy_lay_detours(bool (*may_be_wanted)(long number));

#endif
