#include "arguments.h"

#include "common/input.h"
#include "common/status.h"

#include <inttypes.h>

c_acc_status check_vector(const struct call *call, const char *name, c_smm_type type, int64_t n,
                          const void *vector, int64_t increment) {
  const int64_t element = type_bytes(type), most = PTRDIFF_MAX / 2 / element;
  TRY(input_check_range("n", n, most));
  if (increment < 1 || (n > 0 && increment > most / n))
    return FAIL(C_ACC_ERROR_ARGUMENT, "inc%s is %" PRId64 "; use 1 to %" PRId64, name, increment,
                n > 0 ? most / n : most);
  if (!n) return C_ACC_SUCCESS;
  return input_check_array(name, vector, call->device, (size_t)element,
                           (size_t)(((n - 1) * increment + 1) * element), NULL);
}
