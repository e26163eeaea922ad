/* The plugin for CUDA and for HIP. This folder is written once, under the neutral names that each
 * vendor's vendor.h defines. Device queries and the compiler stand in the vendor's folder. */
#ifndef GPU_H
#define GPU_H

#include "../plugin.h"
#include "vendor.h"

/* These make a vendor's call and yield a status. GPU_ON makes the device current for the call, and
 * then restores the caller's current device, since other libraries in the process both rely on that
 * and change it. */
#define GPU_CHECK(call) gpu_status((call), GPU_TEXT(call))
#define GPU_ON(device, call) gpu_status(GPU_QUIETLY_ON(device, call), GPU_TEXT(call))
/* Yields the vendor's result, and sets no message. */
#define GPU_QUIETLY_ON(device, call) gpu_unbind(gpu_bind(device) ? (call) : GPU_ERROR_UNBOUND)
#define GPU_TEXT(call) #call

c_acc_status gpu_status(gpu_result result, const char *call);

struct stream {
  gpu_stream native;
  int device;
  bool is_adopted;
};

/* Each vendor defines these. */
bool gpu_bind(int device);
gpu_result gpu_unbind(gpu_result result); /* returns `result` */
c_acc_status gpu_status_of(gpu_result result);
const char *gpu_result_name(gpu_result result);
const char *gpu_result_text(gpu_result result);
c_acc_status gpu_open(int *device_count);
void gpu_close(void);
c_acc_status gpu_device_query(int device, c_acc_device_info *info);
const char *gpu_device_architecture(int device);
c_acc_status gpu_device_open(int device, void **native);
void gpu_device_close(int device);
c_acc_status gpu_stream_check_device(gpu_stream stream, int device);
c_acc_status gpu_memory_extent(int device, const void *pointer, size_t *bytes);
gpu_box gpu_box_of(c_acc_direction direction, void *destination, const void *source,
                   const c_acc_box *box);

struct kernel {
  gpu_module module;
  gpu_function function;
  int device;
  unsigned shared_bytes;
  bool starts_early;
  int most_threads;    /* in a group; only HIP needs to know */
  int parameter_count; /* -1 if the vendor cannot tell */
  size_t parameter_bytes[C_ACC_MAX_ARGUMENTS];
};

/* Completes a kernel that was just loaded. */
c_acc_status gpu_kernel_prepare(struct kernel *kernel, const void *binary, size_t bytes,
                                const char *entry);
c_acc_status gpu_kernel_start(const struct kernel *kernel, const c_acc_grid *grid, void **values,
                              gpu_stream stream);

/* Each file in this folder fills in its part of the plugin's function table. */
void gpu_add_streams(c_acc_backend *table);
void gpu_add_events(c_acc_backend *table);
void gpu_add_memory(c_acc_backend *table);
void gpu_add_kernels(c_acc_backend *table);
void gpu_add_graphs(c_acc_backend *table);

c_acc_status gpu_stream_new(int device, int priority, void **result);
void gpu_stream_delete(void *opaque);
gpu_event gpu_event_latest(void *event);

#endif
