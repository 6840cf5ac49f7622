/* Linked into a copy of gainsay-smt, this hands it the case in $CASE as if it were pasted into the
 * source. Unlike one from a file, such a case is saved when it fails. */
#include <gainsay/gainsay.h>

#include <stdlib.h>

__attribute__((constructor)) static void paste_case(void) {
    const char *text = getenv("CASE");
    if (text) gsy_regression_("$CASE", 1, text);
}
