/* Error handling that the plugins in this tree share. */
#ifndef BACKENDS_PLUGIN_H
#define BACKENDS_PLUGIN_H

#include "c_acc_backend.h"
#include "common/try.h"

#include <stdbool.h>

extern const c_acc_services *core;

/* Sets the message and yields `status`; a macro, so that analysers see the value. */
#define FAIL(status, ...) (core->fail((status), __VA_ARGS__), (status))
#define FAIL_NO_HOST_MEMORY() FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "out of host memory")

#endif
