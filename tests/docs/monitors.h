/* What the fragments in docs/monitors.md take for granted. */
#include <gainsay/gainsay.h>
#include <gainsay/monitor.h>

enum { SLOTS = 4 };

extern int events[];
extern size_t count;

bool is_request(const void *item, void *data);
bool is_reply(const void *item, void *data);
bool was_printed(const void *item, void *data);
uint64_t job_of(const void *item, void *data);
void print_event(FILE *out, const void *item, void *data);

struct world {
    gsy_monitor *monitor;
};
GSY_MACHINE(spooler, struct world);
