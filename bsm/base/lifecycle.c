#include "lifecycle.h"

#include "c_smm.h"

struct references inits = {"c_bsm_init", c_smm_init, c_smm_finalize, 0};
