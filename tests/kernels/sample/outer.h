/* The only file that the test's set is given: c_acc_embed_set must find the other two. */
#include "common/arithmetic.h"
#include "inner.h"
