/* How a test steers and watches the test plugin. c_acc_device_native gives the address, which
 * stays valid after finalize. C_ACC_TEST_FAIL_AT sets `fail_at` for calls during init. */
#ifndef TESTS_PLUGIN_CONTROLS_H
#define TESTS_PLUGIN_CONTROLS_H

#include "c_acc.h"

#include <stdatomic.h>

enum { TEST_DEVICES = 4, TEST_DEVICE_BYTES = 512 << 20, TEST_POISON = 0xff };

struct controls {
  atomic_long calls;   /* that can fail, since the backend was opened */
  atomic_long fail_at; /* the call that does, counted from 1 */
  _Atomic c_acc_status failure;
  atomic_long live_objects; /* open devices, streams, events, allocations and kernels */
  atomic_long allocations, compilations;
  const char *_Atomic launched_entry; /* of the latest kernel, while that is loaded */
};

#endif
