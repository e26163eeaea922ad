/* Undoes changes to the environment variables. PoCL, for one, sets HWLOC_PLUGINS_PATH, which would
 * change how the client's MPI sees the machine. */
#ifndef ACC_VARIABLES_H
#define ACC_VARIABLES_H

/* Returns NULL if there is no memory. */
char **variables_save(void);

/* Frees `saved`. It writes to the environment only if that has changed. */
void variables_restore(char **saved);

#endif
