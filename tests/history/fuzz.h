#ifndef TESTS_HISTORY_FUZZ_H
#define TESTS_HISTORY_FUZZ_H

#include <stddef.h>
#include <stdint.h>

/* Aborts if the input is neither judged nor refused, or if its control characters are printed. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#endif
