/* What the fragments in docs/guidance.md take for granted. */
#include <gainsay/guidance.h>
