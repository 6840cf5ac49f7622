/* A solver's profile, and after a NUL the list that --theories, --without or --options takes.
 * That also stands for what a solver prints: its options and tactics or, with no profile, an error.
 */
#include "fuzz.h"

#include "pipe/pipe.h"
#include "session.h"

static void add_if_wanted(smt_pipe *pipe, const char *name) {
    if (smt_profile_wants(&pipe->base.profile, name))
        smt_profile_add_switch(&pipe->base.profile, name, "true");
}

static void read_as_printed(smt_pipe *pipe, const char *printed) {
    char *options = smt_need(strdup(printed)), *tactics = smt_need(strdup(printed));
    smt_read_option_names(pipe, options, add_if_wanted);
    smt_read_tactics(&pipe->base.profile, tactics);
    free(options);
    free(tactics);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static smt_pipe pipe;
    smt_profile *profile = &pipe.base.profile;
    smt_problem problem = {""};
    char *json = text_of(bytes, size);
    size_t taken = GSY_MIN(strlen(json) + 1, size);
    char *list = text_of(bytes + taken, size - taken);
    require(smt_profile_add_json(profile, json, &problem) == !*problem.text);
    read_as_printed(&pipe, list);
    if (!*json) require(strlen(smt_gist_of(list, (char[SMT_GIST_SIZE]){0})) <= strlen(list));
    smt_profile_limit_theories(profile, list, &problem);
    smt_profile_exclude(profile, list, &problem);
    smt_profile_limit_options(profile, list, &problem);
    smt_profile_free(profile);
    free(json);
    free(list);
    return 0;
}
