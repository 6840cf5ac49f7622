/* What the fragments in docs/fsm.md take for granted. */
#include <gainsay/fsm.h>

struct world {
    int file;
};

gsy_action open_file, write_file, close_file;
gsy_guard has_room;
