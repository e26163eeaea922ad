/* A strided copy by the processor, for plugins whose memory is the host's. */
#ifndef BACKENDS_BOX_H
#define BACKENDS_BOX_H

#include "c_acc_backend.h"

#include <string.h>

static inline __attribute__((always_inline)) void box_copy_rows(char *to, const char *from,
                                                                c_acc_box box, size_t bytes) {
  for (size_t plane = 0; plane < box.planes; ++plane)
    for (size_t row = 0; row < box.rows; ++row)
      memcpy(to + plane * box.destination.plane + row * box.destination.row,
             from + plane * box.source.plane + row * box.source.row, bytes);
}

/* A row is often one number. If the compiler knows its size, that takes no call of memcpy. */
static inline void box_copy(void *destination, const void *source, const c_acc_box *box) {
  switch (box->bytes) {
  case 4: box_copy_rows(destination, source, *box, 4); break;
  case 8: box_copy_rows(destination, source, *box, 8); break;
  case 16: box_copy_rows(destination, source, *box, 16); break;
  default: box_copy_rows(destination, source, *box, box->bytes);
  }
}

#endif
