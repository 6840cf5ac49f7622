/* An external, an assumption, a part and a list of symbols, with NULs between. Each is taken, or
 * refused with a reason. */
#include "fuzz.h"

#include <gainsay/clingo.h>

enum { TEXTS = 4 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *texts[TEXTS];
    for (size_t i = 0, at = 0; i < TEXTS; i++) {
        texts[i] = text_of(bytes + at, size - at);
        at = GSY_MIN(at + strlen(texts[i]) + 1, size);
    }
    const char *lists[TEXTS][2] = {0};
    for (size_t i = 0; i < TEXTS; i++)
        lists[i][0] = *texts[i] ? texts[i] : NULL;
    gsy_spec *spec = gsy_all(gsy_clingo_subset_of(texts[3]));
    gsy_monitor *monitor = gsy_monitor_new(spec, NULL);
    gsy_conclusion conclusion = gsy_clingo_solve(
        monitor, &GSY_INIT(gsy_clingo_options,
                           .program = "#const k=2. #const w=x. #external e(1..2). #external f. {a}."
                                      "#program p(n). b(n).",
                           .externals = lists[0], .assumptions = lists[1], .parts = lists[2]));
    require(conclusion != GSY_SPEC_ERROR || *gsy_monitor_error(monitor));
    gsy_monitor_free(monitor);
    gsy_spec_free(spec);
    for (size_t i = 0; i < TEXTS; i++)
        free(texts[i]);
    return 0;
}
