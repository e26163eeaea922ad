#include "lifecycle.h"

struct references inits = {"c_smm_init", c_acc_init, c_acc_finalize, 0};
