/* Things that the first call to need them makes, such as kernels, and that last until finalize. */
#ifndef SMM_KEPT_H
#define SMM_KEPT_H

#include "call.h"

/* A kind of thing. `make` may leave *thing NULL, which is then kept as the answer. */
struct keeper {
  c_acc_status (*make)(const struct call *call, const void *request, void **thing);
  c_acc_status (*destroy)(void *thing); /* NULL if there is nothing to do */
};

/* Finds the thing with that key on the call's device, or makes it from `request`. Finding takes no
 * lock, and making holds up no other thing. After a failure, the next call tries again. */
c_acc_status kept_get(const struct keeper *keeper, const struct call *call, int key,
                      const void *request, void **thing);

/* For the keepers of kernels. Making one frees source->text. */
c_acc_status kept_kernel_make(const struct call *call, const c_acc_kernel_source *source,
                              void **kernel);
c_acc_status kept_kernel_destroy(void *kernel);

/* Destroys all things, the latest first. No other thread may use one meanwhile. */
c_acc_status kept_clear(void);

#endif
