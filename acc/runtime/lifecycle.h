/* The count of inits, the master thread that may change it, and the guard of every other call. */
#ifndef ACC_LIFECYCLE_H
#define ACC_LIFECYCLE_H

#include "acc/base/error.h"

/* The first statement of a public function: names it for messages, and refuses it before init. */
#define ENTER() TRY(lifecycle_enter(__func__))

c_acc_status lifecycle_enter(const char *call);

/* What the first init and the last finalize do. */
struct lifecycle {
  c_acc_status (*start)(void); /* leaves nothing behind if it fails */
  void (*prepare_stop)(void);  /* runs while ENTER still admits calls */
  c_acc_status (*stop)(void);
};

c_acc_status lifecycle_init(const char *call, const struct lifecycle *steps);
c_acc_status lifecycle_finalize(const char *call, const struct lifecycle *steps);

#endif
