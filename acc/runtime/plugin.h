/* Chooses and loads the backend. */
#ifndef ACC_PLUGIN_H
#define ACC_PLUGIN_H

#include "c_acc_backend.h"

#include <stdbool.h>

/* The active plugin's table, with NULL for the functions that it lacks. */
extern c_acc_backend backend;

c_acc_status plugin_open(int *device_count);
void plugin_close(void);

const char *plugin_name(void);

/* The error for an optional function that the plugin lacks. */
c_acc_status plugin_lacks(const char *feature);

#endif
