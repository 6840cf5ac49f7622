/* Streams written as text: each character is an item. */
#ifndef TESTS_MONITOR_LETTERS_H
#define TESTS_MONITOR_LETTERS_H

#include "support/support.h"

#include <gainsay/monitor.h>

/* The item is one of these characters. The string is the assertion's name, and must last. */
gsy_assertion *is(const char *letters);
gsy_spec *now(const char *letters);

/* "A" asks what "a" answers, and so on. */
gsy_spec *capitals_answered(uint64_t within, gsy_deadline_unit unit);

/* Takes over the specification. The monitor prints its items. */
gsy_monitor *monitor_of(gsy_spec *spec);

/* A "." is no item but one tick of the clock. */
void feed(gsy_monitor *monitor, const char *stream);

/* The outcome at the start and after each character, as in "T? T? F!". */
const char *outcomes(gsy_spec *spec, const char *stream);

/* Feeds the stream, finishes it, checks the conclusion and returns the report. */
const char *concludes(gsy_conclusion wanted, gsy_spec *spec, const char *stream,
                      gsy_stream_end ending);

#endif
