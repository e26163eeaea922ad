/* Turns kernels, which are written for one thread, into C functions that run whole groups.
 *
 * A kernel is cut at its barriers, and each piece becomes a loop over the group's threads, which
 * the compiler can vectorise. This is the method of MCUDA and PoCL, applied to the source. Bounds
 * checks and strided loops become bounds of those loops. A kernel that the translation gives up on
 * stays as it is, and its threads run one by one; if it has barriers, they run as fibers. */
#ifndef HOST_TRANSLATE_H
#define HOST_TRANSLATE_H

#include "c_acc.h"

enum translation {
  TRANSLATE_NONE, /* of the kernels */
  TRANSLATE_ALL,  /* or fail, and name the obstacle */
  TRANSLATE_WHAT_CAN_BE
};

/* `source` is preprocessed, and begins with the prelude. For each kernel, the result exports a
 * function c_acc_describe_NAME that fills a struct c_acc_compiled. The caller frees the result. */
c_acc_status translate(const char *source, enum translation wanted, char **result);

#endif
