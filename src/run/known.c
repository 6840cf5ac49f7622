/* The list of known failures: on each line an id, or some text from a failure's report. */
#include "run/run.h"

#include <stdlib.h>
#include <string.h>

static const char list_blanks[] = " \t\r\n";

/* Returns the first line that matches, for the caller to free, or NULL. */
static char *find_listing(const char *list, const char *id, const char *report) {
    for (size_t length; *(list += strspn(list, list_blanks)); list += strcspn(list, "\r\n")) {
        for (length = strcspn(list, "\r\n"); strchr(list_blanks, list[length - 1]);)
            length--;
        bool has_id = strcspn(list, list_blanks) == strlen(id) && !strncmp(list, id, strlen(id));
        if (*list != '#' && (has_id || memmem(report, strlen(report), list, length)))
            return gsy_format("%.*s", (int)length, list);
    }
    return NULL;
}

bool gsy_is_listed(gsy_campaign *campaign, const gsy_execution *execution) {
    if (!campaign->settings->known) return false;
    char *id = gsy_failure_id(campaign, execution), *headline = gsy_headline(campaign, execution);
    char *detail = gsy_failure_detail(campaign, execution, &(gsy_failure){0});
    char *report =
        gsy_format("%s\n%s\n%s", headline, detail, execution->output ? execution->output : "");
    char *listing = find_listing(campaign->settings->known, id, report);
    if (listing) gsy_remember(campaign, execution)->listing = listing;
    free(id);
    free(headline);
    free(detail);
    free(report);
    return listing;
}
