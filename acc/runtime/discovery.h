/* Finds plugins: on C_ACC_PLUGIN_PATH, and then built in or beside the library. */
#ifndef ACC_DISCOVERY_H
#define ACC_DISCOVERY_H

#include "c_acc_backend.h"

typedef const c_acc_backend *plugin_entry(void);

/* The plugins that a static build links in. CMake writes these lists, which end with NULL. */
extern const char *const built_in_names[];
extern plugin_entry *const built_in_entries[];

/* Calls `found` for each plugin, in order of precedence, until one call fails. Loads none. */
c_acc_status discover_plugins(c_acc_status (*found)(const char *name, const char *path));

/* Loads what was found. An empty `path` is the error that there is no such plugin. */
c_acc_status discovered_table(const char *name, const char *path, const c_acc_backend **table);

#endif
