/* The count of a library's inits. Each of them also holds an init of the library below it. */
#ifndef COMMON_REFERENCES_H
#define COMMON_REFERENCES_H

#include "c_acc.h"

#include <stdatomic.h>

struct references {
  const char *init_name; /* for messages */
  c_acc_status (*init_below)(void), (*finalize_below)(void);
  atomic_long count; /* only the core's master thread changes it */
};

/* Refuses a call outside init and finalize. */
c_acc_status references_check(const struct references *references);

/* The first init calls `start`, and the last finalize calls `stop`. */
c_acc_status references_take(struct references *references, c_acc_status (*start)(void));
c_acc_status references_drop(struct references *references, c_acc_status (*stop)(void));

#endif
