/* Init and finalize, and the guard of every other call. */
#ifndef ACC_LIFECYCLE_H
#define ACC_LIFECYCLE_H

#include "acc/base/error.h"

/* The first statement of a public function: names it for messages, and refuses it before init. */
#define ENTER() TRY(lifecycle_enter(__func__))

c_acc_status lifecycle_enter(const char *call);

#endif
