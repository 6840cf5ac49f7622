/* Searches that learn from their cases. docs/guidance.md has the manual.
 *
 * Guidance by coverage needs no call: build with the flags of the library gainsay-coverage. */
#ifndef GAINSAY_GUIDANCE_H
#define GAINSAY_GUIDANCE_H

#include <gainsay/gainsay.h>

/* The search keeps and mutates the cases that score highest. A case's score is the highest that it
 * reports; NaN is ignored. */
GSY_API void gsy_score(gsy_case *t, double score);

/* GSY_FUZZ_TARGET(name);   In place of `main`, makes that test a target for libFuzzer or AFL++.
 * Built without either, the program is the ordinary runner, whose --fuzz-input shrinks a crash. */
#define GSY_FUZZ_TARGET(name)                                              \
    GSY_AT_START_(gsy_declare_fuzz_target) { gsy_fuzz_target_(#name); }    \
    GSY_API int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size); \
    int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {        \
        return gsy_fuzz_(input, size);                                     \
    }                                                                      \
    GSY_FUZZ_MAIN_ struct gsy_fuzz_target_end_

/* ---- What the macro expands to */

GSY_API void gsy_fuzz_target_(const char *name);
GSY_API int gsy_fuzz_(const uint8_t *input, size_t size);

/* libFuzzer's main replaces a weak one. AFL++'s does not, but its compilers define this. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define GSY_FUZZ_MAIN_
#else
#define GSY_FUZZ_MAIN_ \
    __attribute__((weak)) int main(int argc, char **argv) { return gsy_main(argc, argv); }
#endif

#endif
