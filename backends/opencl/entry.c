#include "opencl.h"

const c_acc_backend *c_acc_backend_entry(void) {
  static c_acc_backend table = {.size = sizeof table, .abi = C_ACC_BACKEND_ABI};
  opencl_add_devices(&table);
  opencl_add_streams(&table);
  opencl_add_events(&table);
  opencl_add_memory(&table);
  opencl_add_copies(&table);
  opencl_add_kernels(&table);
  return &table;
}
