/* A solver's profile, and after a NUL the list that --theories, --without or --options takes. */
#include "fuzz.h"

#include "profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static smt_profile profile;
    smt_problem problem = {""};
    char *json = text_of(bytes, size);
    size_t taken = GSY_MIN(strlen(json) + 1, size);
    char *list = text_of(bytes + taken, size - taken);
    require(smt_profile_add_json(&profile, json, &problem) == !*problem.text);
    smt_profile_limit_theories(&profile, list, &problem);
    smt_profile_exclude(&profile, list, &problem);
    smt_profile_limit_options(&profile, list, &problem);
    smt_profile_free(&profile);
    free(json);
    free(list);
    return 0;
}
