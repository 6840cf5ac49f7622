/* A node's disk. */
#ifndef GSY_SIM_STORAGE_H
#define GSY_SIM_STORAGE_H

#include "sim/cluster.h"

/* ---- storage.c */

void gsy_sim_format_disk(gsy_sim_node *node, size_t sector_size); /* leaves it empty */
void gsy_sim_finish_sync(gsy_sim_node *node, gsy_sim_pending *sync);

void gsy_sim_install_files(gsy_sim_node *node); /* those of gsy_sim_put_file */

typedef enum { GSY_BEFORE_WRITE, GSY_AFTER_WRITE, GSY_BEFORE_SYNC } gsy_disk_moment;

/* Each counts a call toward what steps have in store. The first leaves the node stopping if it is
 * true, and the others return 0 or an errno code. */
bool gsy_sim_is_struck(gsy_sim_node *node, gsy_disk_moment moment);
int gsy_sim_risk_disk_error(gsy_sim_node *node, gsy_sim_kind step, const char *name);
int gsy_sim_risk_full_disk(gsy_sim_node *node, const gsy_file *file, uint64_t offset, uint64_t end);

static inline const char *gsy_sim_name_of_file(const gsy_file *file) {
    return file->entry ? file->entry->name : ".";
}

/* ---- damage.c */

void gsy_sim_lose_unsynced(gsy_sim_node *node);

#endif
