/* The handles of the core's objects, and the errors for those that are not live. */
#ifndef ACC_HANDLE_H
#define ACC_HANDLE_H

#include "c_acc.h"
#include "common/handle_table.h"

c_acc_status handle_create(enum handle_type type, void *object, void **handle);

c_acc_status handle_find(enum handle_type type, const void *handle, void **object);

/* Sets no message. */
bool handle_is_live(const void *handle);

/* Ends the handle, and gives its object to the caller. */
c_acc_status handle_take(enum handle_type type, const void *handle, void **object);

/* Ends the handles that the client left, and reports their number. */
void handles_release(enum handle_type type, void (*delete_object)(void *object));

#endif
