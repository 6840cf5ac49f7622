/* What the fragments in docs/runner.md take for granted. */
#include <gainsay/gainsay.h>
