/* Handles are numbers in a pointer's clothing: a type, a slot, and a serial that is never reused.
 * So a stale or foreign one is recognised without following it. Look-ups take no lock. */
#ifndef ACC_HANDLE_H
#define ACC_HANDLE_H

#include "c_acc.h"

#include <stdbool.h>

enum handle_type { HANDLE_STREAM = 1, HANDLE_EVENT, HANDLE_KERNEL, HANDLE_GRAPH, HANDLE_SCOPE };

c_acc_status handle_create(enum handle_type type, void *object, void **handle);

c_acc_status handle_find(enum handle_type type, const void *handle, void **object);

/* Sets no message. */
bool handle_is_live(const void *handle);

/* Ends the handle, and gives its object to the caller. */
c_acc_status handle_take(enum handle_type type, const void *handle, void **object);

/* Ends the handles that the client left, and reports their number. */
void handles_release(enum handle_type type, void (*delete_object)(void *object));

#endif
