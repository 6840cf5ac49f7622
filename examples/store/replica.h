/* A replicated key-value store with no leader, after Attiya, Bar-Noy and Dolev. Any replica serves
 * a command in two rounds: it asks a majority for their newest version of the key, then has a
 * majority store a version: a newer one for a put, or the one it found for a get. */
#ifndef STORE_REPLICA_H
#define STORE_REPLICA_H

#include <gainsay/sim.h>

enum { KEYS = 2 };

/* Each is one slip, marked in replica.c where it happens. */
enum bug {
    NO_BUG,
    ANSWER_BEFORE_SYNC,
    STALE_READ,
    NO_WRITE_BACK,
    DUPLICATE_COUNTED,
    COUNTER_NOT_PERSISTED,
    TORN_RECORD_TRUSTED,
    LOST_RETRY,
    BUGS
};

/* A command is "put KEY VALUE", answered by "ok", or "get KEY", answered by the value. */
struct command {
    bool is_put;
    int key, value;
};

struct command parse_command(const char *text);

/* The callbacks of a replica. */
gsy_sim_system replica_system(enum bug bug);

#endif
