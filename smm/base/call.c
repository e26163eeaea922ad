#include "call.h"

#include "common/input.h"
#include "common/try.h"
#include "lifecycle.h"

c_acc_status call_check_type(const struct call *call, const char *name, c_smm_type type) {
  TRY(input_check_range(name, (int)type, TYPE_COUNT - 1));
  if (type_is_single(type) || call_is_on_host(call)) return C_ACC_SUCCESS;
  return target_require_double(&call->target);
}

c_acc_status call_begin(c_acc_stream stream, c_smm_type type, struct call *call) {
  c_acc_device_info device = {.size = sizeof device};
  TRY(lifecycle_check());
  TRY(c_acc_stream_device(stream, &call->device));
  TRY(c_acc_device_query(call->device, &device));
  call->stream = stream;
  call->target = target_of(&device);
  return call_check_type(call, "type", type);
}
