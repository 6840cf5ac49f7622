#include "report/report.h"

#include <stdlib.h>

gsy_status gsy_result_status(const gsy_result *result) {
    if (result->failure_count) return GSY_STATUS_FAILED;
    return result->doubt || result->error ? GSY_STATUS_INCONCLUSIVE : GSY_STATUS_PASSED;
}

const char *gsy_failure_kind_name(gsy_failure_kind kind) {
    static const char *const names[GSY_FAILURE_KINDS] = {
        "check", "signal", "exit", "timeout", "sanitizer", "leak", "deadlock", "flaky"};
    return names[kind];
}

const char *gsy_result_kind(const gsy_result *result) {
    if (result->failure_count) return gsy_failure_kind_name(result->failures[0].kind);
    return result->error ? "misuse" : "inconclusive";
}

const char *gsy_result_message(const gsy_result *result) {
    if (result->failure_count) return result->failures[0].headline;
    return result->error ? result->error : result->doubt;
}

void gsy_result_remark(gsy_result *result, char *remark) {
    GSY_RESERVE(result->remarks, result->remark_capacity, result->remark_count + 1);
    result->remarks[result->remark_count++] = remark;
}

void gsy_failure_free(const gsy_failure *failure) {
    char *strings[] = {failure->id,     failure->headline, failure->detail,  failure->trace,
                       failure->output, failure->file,     failure->command, failure->unsaved};
    for (size_t i = 0; i < GSY_COUNT(strings); i++)
        free(strings[i]);
    gsy_picture_free(&failure->picture);
}

void gsy_result_free(gsy_result *result) {
    for (size_t i = 0; i < result->failure_count; i++)
        gsy_failure_free(&result->failures[i]);
    for (size_t i = 0; i < result->count_count; i++) {
        free(result->counts[i].group);
        free(result->counts[i].name);
    }
    for (size_t i = 0; i < result->remark_count; i++)
        free(result->remarks[i]);
    for (size_t i = 0; i < result->graph.state_count; i++)
        free(result->graph.states[i].name);
    for (size_t i = 0; i < result->graph.transition_count; i++)
        free(result->graph.transitions[i].action);
    gsy_picture_free(&result->picture);
    free(result->graph.states);
    free(result->graph.transitions);
    free(result->failures);
    free(result->counts);
    free(result->remarks);
    free(result->doubt);
    free(result->error);
}
