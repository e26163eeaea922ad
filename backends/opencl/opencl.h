/* The plugin for OpenCL 1.2, through the ICD loader. */
#ifndef OPENCL_H
#define OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120

#include "../plugin.h"

#include <CL/cl.h>
#include <pthread.h>
#include <stdatomic.h>

/* Yields the status of an OpenCL call. */
#define CL_CHECK(call) opencl_status((call), #call)

c_acc_status opencl_status(cl_int result, const char *call);

struct device {
  cl_device_id id;
  cl_context context;
  cl_command_queue housekeeping; /* for commands that belong to none of the client's streams */
  cl_ulong memory_bytes, largest_buffer_bytes;
  _Atomic cl_ulong allocated_bytes;
  char *prelude;
  /* Whether the launches of one kernel must run one after the other, even on different streams. */
  bool chains_launches;
  bool builds_in_turn;   /* its compiler crashes if two threads use it at once */
  bool builds_with_rand; /* its compiler seeds rand, and draws from it */
  char name[256], architecture[256], compiler[512];
};

extern struct device *devices;

struct stream {
  cl_command_queue queue;
  struct device *device;
  /* A gate is a marker and a barrier, and work that came between them would run beside its
   * function. So this is held to enqueue a gate, a copy, a fill or a launch, and to create the
   * clock. */
  pthread_mutex_t lock;
  /* Profiling slows every command on a queue, so events are timed on a second queue, `clock`, which
   * is created at first use. NVIDIA's markers have no true time stamp, so the timed command is a
   * fill of the small buffer `tick`. */
  cl_command_queue clock;
  cl_mem tick;
};

cl_command_queue stream_lock(struct stream *stream);

/* Also flushes the queue, unless `status`, that of the enqueuing, is a failure. */
c_acc_status stream_unlock(struct stream *stream, c_acc_status status);

/* Holds back the stream until `after`, which may be of any context, is complete and `function`, if
 * there is one, has run. If `after` is NULL, it stands for the stream's earlier work. */
c_acc_status stream_gate(struct stream *stream, cl_event after, c_acc_host_function function,
                         const void *data, size_t bytes);

/* Each file in this folder fills in its part of the plugin's function table. */
void opencl_add_devices(c_acc_backend *table);
void opencl_add_streams(c_acc_backend *table);
void opencl_add_events(c_acc_backend *table);
void opencl_add_memory(c_acc_backend *table);
void opencl_add_copies(c_acc_backend *table);
void opencl_add_kernels(c_acc_backend *table);

#endif
