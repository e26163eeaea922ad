/* A backend for tests. It defers all work, poisons memory, has several devices, fails on request,
 * and runs kernels by compiling them for the host. With C_ACC_TEST_ARCHITECTURE, such as gfx90a or
 * sm_90, it poses as that GPU under HIP, with its warps and matrix instructions; else c_smm takes
 * it for a host. With C_ACC_TEST_GRAPHS, it has graphs of its own. C_ACC_TEST_DEVICE_MIB sets the
 * size of its memory, C_ACC_TEST_COMPUTE_UNITS their number, and C_ACC_TEST_FEATURES its features.
 * With C_ACC_TEST_FIRST_TABLE, its table ends where that of release 0.1 does. */
#ifndef TESTS_PLUGIN_H
#define TESTS_PLUGIN_H

#include "../../backends/plugin.h"
#include "controls.h"
#include "queue.h"

extern struct controls controls;

/* Begins each function that can fail. */
#define MAY_FAIL() TRY(count_call(__func__))
c_acc_status count_call(const char *name);

/* The compute capability of the NVIDIA GPU that the plugin poses as, such as 90, or else 0. */
int posed_capability(void);
int posed_warp_threads(void);
uint64_t posed_features(void);

void add_kernels(c_acc_backend *table);

#endif
