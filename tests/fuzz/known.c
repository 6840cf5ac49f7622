/* No list of known failures makes a test that always fails pass. */
#include "fuzz.h"

#include <gainsay/gainsay.h>

GSY_TEST(fails, .cases = 1) { GSY_FAIL(t, "++*writes < self->room"); }

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *words[] = {"known", "--no-fork", "--no-db", "--known", file_of(bytes, size)};
    require(gsy_main(GSY_COUNT(words), words) != 0);
    return 0;
}
