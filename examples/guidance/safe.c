/* A safe that jams when three particular 32-bit numbers are dialled in order. Chance alone never
 * finds them; built with gainsay-coverage, or for libFuzzer or AFL++, the same test does. */
#include <gainsay/guidance.h>

/* ---- The code under test */

typedef struct {
    int tumblers;
    bool jammed;
} safe;

static void safe_dial(safe *safe, uint32_t number) {
    if (safe->tumblers == 0 && number == 0x5eed1e55)
        safe->tumblers = 1;
    else if (safe->tumblers == 1 && number == 0xc0ffee42)
        safe->tumblers = 2;
    else if (safe->tumblers == 2 && number == 0x0ddba115)
        safe->jammed = true;
    else
        safe->tumblers = 0;
}

static void safe_reset(safe *safe) { safe->tumblers = 0; }

/* ---- The test */

GSY_MACHINE(dialling, safe);

GSY_RULE(dialling, dial) { safe_dial(self, (uint32_t)gsy_uint(t, "number", 0, UINT32_MAX)); }
GSY_RULE(dialling, reset) { safe_reset(self); }
GSY_INVARIANT(dialling, turns) { GSY_CHECK(t, !self->jammed); }

GSY_FUZZ_TARGET(dialling);
