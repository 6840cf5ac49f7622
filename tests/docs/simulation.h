/* What the fragments in docs/simulation.md take for granted. */
#include <gainsay/model.h>
#include <gainsay/sim.h>

enum bug { NO_BUG };

extern gsy_sim_system system;
extern const gsy_history_spec map;

gsy_sim_system store(enum bug bug);
gsy_scenario *answer_before_sync_failure(void);

GSY_MODEL(tickets, int, int);
GSY_COMMAND(tickets, take, gsy_none, int) {}
