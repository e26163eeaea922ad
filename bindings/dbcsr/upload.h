/* Uploads on a stream of their own, which therefore overlap the kernels ahead of them. */
#ifndef DBCSR_UPLOAD_H
#define DBCSR_UPLOAD_H

#include "c_acc.h"

/* Allocates `bytes` on the device, and copies them there from `pinned`. Later work on `user` waits
 * for that. The caller frees *copy on `user`; after a failure it is NULL. */
c_acc_status upload_beside(const void *pinned, size_t bytes, c_acc_stream user, void **copy);

/* Destroys the streams. No upload may be under way on another thread. */
void uploads_end(void);

#endif
