/* A backend for tests. It defers all work, poisons memory, has several devices, fails on request,
 * and runs kernels by compiling them for the host. These variables set it up:
 *
 * C_ACC_TEST_ARCHITECTURE     a GPU to pose as under HIP, such as gfx90a or sm_90, with its warps
 *                             and matrix instructions; without one, c_smm takes it for a host
 * C_ACC_TEST_DEVICES          their number, up to TEST_DEVICES
 * C_ACC_TEST_DEVICE_MIB       the memory of each
 * C_ACC_TEST_COMPUTE_UNITS    the compute units of each
 * C_ACC_TEST_FEATURES         the features of each, as a number
 * C_ACC_TEST_GRAPHS           it has graphs of its own
 * C_ACC_TEST_FIRST_TABLE      its table of functions ends before copy_box, like an older plugin's
 * C_ACC_TEST_DIE_IN_COMPILER  a compilation kills the process
 * C_ACC_TEST_FAIL_AT          see controls.h
 * C_ACC_TEST_WRONG_MFMA       see emulation.hpp */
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
