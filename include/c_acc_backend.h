/* For plugin authors. A plugin is a shared library named libc_acc_backend_NAME.so that exports
 * c_acc_backend_entry and nothing else. It does not link libc_acc.
 *
 * The core has checked every call before it arrives: indices and handles are valid, sizes and grids
 * are not zero, and the device is open. Calls come from any thread, several at once, except open
 * and close. A function that fails returns what `fail` returns, and leaves nothing behind. */
#ifndef C_ACC_BACKEND_H
#define C_ACC_BACKEND_H

#include "c_acc.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only if old plugins can no longer work. New functions just lengthen the tables. */
#define C_ACC_BACKEND_ABI 1

/* What the core offers a plugin, from open to close. */
typedef struct c_acc_services {
  size_t size;
  /* Sets the thread's message, to which the core adds the call's name. Returns `status`. */
  c_acc_status (*fail)(c_acc_status status, const char *format, ...) C_ACC_PRINTF(2, 3);
  /* 1 if `auto` tries the plugin, and so takes it only for a GPU. A plugin that can tell that there
   * is none should then fail before it starts a driver. An older core's `size` ends before this. */
  int is_automatic;
} c_acc_services;

typedef enum c_acc_direction {
  C_ACC_TO_DEVICE = 0,
  C_ACC_TO_HOST = 1,
  C_ACC_ON_DEVICE = 2
} c_acc_direction;

/* The bytes from the start of one row of a box to the next, and from one plane to the next. */
typedef struct c_acc_pitches {
  size_t row;   /* at least the bytes of a row, and at most INT32_MAX */
  size_t plane; /* a multiple of `row`, with room for all rows of a plane */
} c_acc_pitches;

/* A strided copy in the form that the vendors take: planes of rows of `bytes` each. */
typedef struct c_acc_box {
  size_t bytes, rows, planes;
  c_acc_pitches destination, source;
} c_acc_box;

/* Streams, events and kernels are the plugin's own objects; the core only passes them back. */
typedef struct c_acc_backend {
  size_t size;
  uint64_t abi; /* C_ACC_BACKEND_ABI */

  /* Without a device, open fails with C_ACC_ERROR_UNAVAILABLE and the reason. GPUs come first. */
  c_acc_status (*open)(const c_acc_services *services, int *device_count);
  void (*close)(void);

  /* Fills a zeroed `info`, except `size` and `backend`, without opening the device. `compiler` is
   * part of the kernel cache's key. The strings must live until close. */
  c_acc_status (*device_query)(int device, c_acc_device_info *info);
  /* Called once, before the device's first use. Sets *native for c_acc_device_native. */
  c_acc_status (*device_open)(int device, void **native);
  void (*device_close)(int device);
  c_acc_status (*device_memory)(int device, uint64_t *available_bytes);

  /* `priority` is within the device's range. A stream is idle when it is destroyed. */
  c_acc_status (*stream_create)(int device, int priority, void **stream);
  void (*stream_destroy)(void *stream);
  c_acc_status (*stream_synchronize)(void *stream);
  c_acc_status (*stream_wait)(void *stream, void *event);
  /* `data` is only valid during the call: copy it if `function` runs later. */
  c_acc_status (*stream_call)(void *stream, c_acc_host_function function, void *data, size_t bytes);

  /* Events follow the rules in c_acc.h, also when they were never recorded. */
  c_acc_status (*event_create)(int device, unsigned flags, void **event);
  void (*event_destroy)(void *event);
  c_acc_status (*event_record)(void *event, void *stream);
  c_acc_status (*event_query)(void *event, int *is_complete);
  c_acc_status (*event_synchronize)(void *event);
  /* Both events are complete. */
  c_acc_status (*event_elapsed)(void *start, void *stop, double *seconds);

  /* No two live allocations share an address, even across devices. No work uses what is freed. */
  c_acc_status (*memory_allocate)(int device, c_acc_memory_kind kind, size_t bytes, void **pointer);
  void (*memory_free)(int device, c_acc_memory_kind kind, void *pointer);
  /* The ranges do not overlap. The core waits for the copy if its host side is not pinned. */
  c_acc_status (*copy)(void *stream, c_acc_direction direction, void *destination,
                       const void *source, size_t bytes);
  c_acc_status (*fill)(void *stream, void *destination, unsigned char value, size_t bytes);

  /* From here on a function may be NULL, or past `size`: its feature is then unsupported. */

  /* c_acc_memory_extent for memory that the core did not allocate. */
  c_acc_status (*memory_extent)(int device, const void *pointer, size_t *bytes);

  /* Without it, all streams have priority 0. */
  c_acc_status (*stream_priorities)(int device, int *least, int *greatest);

  /* Destroying an adopted object leaves the vendor's alone. */
  c_acc_status (*stream_adopt)(int device, void *native, void **stream);
  void *(*stream_native)(void *stream);
  c_acc_status (*event_adopt)(int device, void *native, void **event);
  void *(*event_native)(void *event);

  /* Only where device pointers are not the vendor's. memory_free ends an adoption. */
  c_acc_status (*memory_adopt)(int device, void *native, void **pointer, size_t *bytes);
  void *(*memory_native)(const void *pointer, size_t *offset);

  /* Kernels: all five, or none. The prelude defines the portable language on this device. */
  const char *(*kernel_prelude)(int device);
  /* `text` begins with the prelude; `options` ends with NULL. The core frees *binary by free(). */
  c_acc_status (*kernel_compile)(int device, const char *text, const char *const *options,
                                 void **binary, size_t *bytes);
  /* `binary` is only valid during the call. */
  c_acc_status (*kernel_load)(int device, const c_acc_kernel_source *source, const void *binary,
                              size_t bytes, void **kernel);
  /* The kernel is idle. */
  void (*kernel_unload)(void *kernel);
  /* No dimension of the grid is zero. The arguments are only valid during the call. */
  c_acc_status (*kernel_launch)(void *kernel, const c_acc_grid *grid,
                                const c_acc_argument *arguments, int count, void *stream);

  /* Fails if kernel_launch would refuse the arguments. Without it, a recorded launch that is wrong
   * only fails when its graph is launched. */
  c_acc_status (*kernel_check)(void *kernel, const c_acc_argument *arguments, int count);

  /* The vendor's graphs: all four, or none. Without them, or if they fail, the core submits a
   * graph's work anew at each launch.
   *
   * A recorder is a stream that runs nothing. One thread gives it copies, fills and launches. */
  c_acc_status (*graph_begin)(int device, void **recorder);
  /* Ends the recorder, also when it fails. */
  c_acc_status (*graph_end)(void *recorder, void **graph);
  /* The graph is idle. */
  void (*graph_destroy)(void *graph);
  /* The core orders the launches of one graph, and makes one at a time. */
  c_acc_status (*graph_launch)(void *graph, void *stream);

  /* Like copy. The two sides may interleave, but share no byte. Without it, the core calls copy for
   * each row. `box` is only valid during the call. */
  c_acc_status (*copy_box)(void *stream, c_acc_direction direction, void *destination,
                           const void *source, const c_acc_box *box);

  /* Makes the client's host memory as good as pinned memory, for all devices: both, or none. The
   * ranges do not overlap, but may share a page. Without them, copies of such memory block. */
  c_acc_status (*memory_pin)(int device, void *host, size_t bytes);
  /* No work uses the memory. */
  void (*memory_unpin)(int device, void *host);

  /* Of memory that c_acc did not allocate. Without it, none is. */
  int (*memory_is_fine_grained)(int device, const void *pointer);
} c_acc_backend;

/* Returns the plugin's table, which lives as long as the process. */
C_ACC_API const c_acc_backend *c_acc_backend_entry(void);

#ifdef __cplusplus
}
#endif
#endif
