/* Any bytes as what the compiler prints of a reproducer, and as what the reproducer prints. No
 * module that they name is opened. */
#define gsy_describe_code describe_code

#include "fuzz.h"

#include "run/trial.c" /* NOLINT(bugprone-suspicious-include): it has no other way in */

const char *describe_code(gsy_code *code) {
    return code->offset % 2 ? "push (ring.c:7)" : "pop+0x8";
}

static void compare(gsy_execution execution, gsy_code *origin, program_trial trial) {
    const char *notice =
        execution.kind == GSY_FAILED_CHECK ? GSY_SAME_FAILURE_NOTICE : GSY_FATAL_CALL_NOTICE;
    execution.origin = origin;
    char *outputs[] = {"", trial.output};
    for (size_t i = 0; i < GSY_COUNT(outputs); i++) {
        execution.output = outputs[i];
        require(!is_same_failure(&execution, &trial) || strstr(trial.output, notice));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    program_trial exited = {.program = "reproducer", .status = 1, .output = text_of(bytes, size)},
                  aborted = exited;
    aborted.status = KILLED_STATUS + SIGABRT;
    gsy_execution crash = {.kind = GSY_FAILED_SIGNAL, .what = "SIGABRT"},
                  overflow = {.kind = GSY_FAILED_SANITIZER, .what = "heap-buffer-overflow"};
    gsy_code origins[] = {{.module = "", .offset = 1}, {.module = "/lib/libring.so", .offset = 2}};
    for (size_t i = 0; i < GSY_COUNT(origins); i++) {
        compare(crash, &origins[i], aborted);
        compare(overflow, &origins[i], exited);
        compare((gsy_execution){.kind = GSY_FAILED_CHECK}, &origins[i], exited);
    }
    char *reasons[] = {explain_build(&exited), explain_run(&exited, "passes")};
    for (size_t i = 0; i < GSY_COUNT(reasons); i++) {
        require(!strchr(reasons[i], '\n'));
        free(reasons[i]);
    }
    free(exited.output);
    return 0;
}
