/* What the fragments in docs/install.md take for granted. */
#include "../support/support.h"

#include <gainsay/gainsay.h>
