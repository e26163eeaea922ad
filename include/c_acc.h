/* c_acc: devices, streams, events, memory, run-time compiled kernels, graphs, mapped data and
 * scopes, on any backend.
 *
 * Unless its own comment says otherwise, every function
 * - needs c_acc_init first, and is then thread-safe;
 * - returns C_ACC_SUCCESS, or a status that c_acc_error_message explains. A refused call has
 *   enqueued and changed nothing;
 * - does not wait for the device. The host backend does its work during the call.
 *
 * Handles are checked: one that was destroyed, or is of another type, is an error. Destroying,
 * releasing or freeing NULL succeeds, and so does work on zero bytes. Do not destroy a handle while
 * another thread passes it to a call.
 *
 * A struct whose first member is `size` may grow in later releases. Set `size` to its sizeof and
 * zero what you do not set: zero is always the default. */
#ifndef C_ACC_H
#define C_ACC_H

#include <stddef.h>
#include <stdint.h>

#define C_ACC_VERSION_MAJOR 0
#define C_ACC_VERSION_MINOR 2
#define C_ACC_VERSION_PATCH 0

#if defined(__GNUC__)
#  define C_ACC_API __attribute__((visibility("default")))
#  define C_ACC_PRINTF(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
#else
#  define C_ACC_API
#  define C_ACC_PRINTF(format_at, values_at)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct c_acc_stream_handle *c_acc_stream;
typedef struct c_acc_event_handle *c_acc_event;
typedef struct c_acc_kernel_handle *c_acc_kernel;
typedef struct c_acc_graph_handle *c_acc_graph;
typedef struct c_acc_scope_handle *c_acc_scope;

/* Errors. These functions work before init too. */

typedef enum c_acc_status {
  C_ACC_SUCCESS = 0,
  C_ACC_ERROR_ARGUMENT = 1,        /* a bad argument, or a bad value in an environment variable */
  C_ACC_ERROR_HANDLE = 2,          /* not a live handle of the expected type */
  C_ACC_ERROR_LIFECYCLE = 3,       /* before init, a surplus finalize, or not the master thread */
  C_ACC_ERROR_UNAVAILABLE = 4,     /* no such backend or device, or it cannot be used */
  C_ACC_ERROR_UNSUPPORTED = 5,     /* this backend or device cannot do it */
  C_ACC_ERROR_OUT_OF_MEMORY = 6,   /* of the device or the host */
  C_ACC_ERROR_COMPILE = 7,         /* the message holds the compiler's log */
  C_ACC_ERROR_DEVICE_LOST = 8,     /* a device fault; all later work on that device fails too */
  C_ACC_ERROR_BACKEND = 9,         /* any other failure; the message holds the vendor's text */
  C_ACC_ERROR_RECORDING = 10,      /* not possible while the stream records, or while it does not */
  C_ACC_ERROR_NOT_MAPPED = 11,     /* no mapping holds the range */
  C_ACC_ERROR_PARTLY_MAPPED = 12,  /* the range overlaps a mapping that does not hold all of it */
  C_ACC_ERROR_FILE = 13,           /* a file cannot be read or written, or its content is bad */
  C_ACC_ERROR_NO_CONVERGENCE = 14, /* an iteration has failed; the message names the cause */
  C_ACC_ERROR_STOPPED = 15,        /* the client's callback has asked to stop */
  C_ACC_ERROR_STALE = 16           /* a mapping or a pinned array no longer matches its data */
} c_acc_status;

/* The call and the cause of this thread's latest error, or "". Valid until its next error. */
C_ACC_API const char *c_acc_error_message(void);

/* For libraries built on c_acc: sets this thread's message and returns `status`. The values may
 * include the current message. */
C_ACC_API c_acc_status c_acc_error_set(c_acc_status status, const char *format, ...)
    C_ACC_PRINTF(2, 3);

/* For libraries built on c_acc: prints a line to stderr if C_ACC_VERBOSE is at least `level`.
 * Before the first init, that counts as 0. */
C_ACC_API void c_acc_log(int level, const char *format, ...) C_ACC_PRINTF(2, 3);

/* Lifecycle */

/* Takes a reference. The first one reads the environment, loads a backend and makes the caller the
 * master thread. Until the count is zero again, only the master may init or finalize. If it ends,
 * the next thread that calls either one succeeds it. In a process that was forked after the first
 * init, every call fails. */
C_ACC_API c_acc_status c_acc_init(void);

/* Drops a reference. The last one waits for the devices and releases all handles and memory; no
 * other thread may be inside a call then. It releases everything even if it returns an error. */
C_ACC_API c_acc_status c_acc_finalize(void);

/* Backends */

typedef enum c_acc_backend_state {
  C_ACC_BACKEND_UNTRIED = 0, /* installed, but another one was taken */
  C_ACC_BACKEND_ACTIVE = 1,
  C_ACC_BACKEND_PASSED_OVER = 2
} c_acc_backend_state;

/* The strings live until the last finalize. */
typedef struct c_acc_backend_info {
  size_t size;
  const char *name;   /* as C_ACC_BACKEND takes it */
  const char *path;   /* of the plugin; "" if it is not installed */
  const char *reason; /* why it was passed over; else "" */
  c_acc_backend_state state;
} c_acc_backend_info;

/* The known backends are numbered from 0, in the order in which `auto` tries them. Plugins that
 * are only loaded by name come last. */
C_ACC_API c_acc_status c_acc_backend_count(int *count);
C_ACC_API c_acc_status c_acc_backend_query(int index, c_acc_backend_info *info);

/* Devices. Those of the active backend are numbered from 0; there is at least one. */

/* Stands for the selected device, wherever a call takes a device. */
#define C_ACC_SELECTED (-1)

typedef enum c_acc_device_kind {
  C_ACC_DEVICE_CPU = 0,
  C_ACC_DEVICE_GPU = 1,
  C_ACC_DEVICE_OTHER = 2
} c_acc_device_kind;

typedef enum c_acc_language {
  C_ACC_LANGUAGE_HOST = 0, /* device memory is host memory, which host functions can use too */
  C_ACC_LANGUAGE_CUDA = 1,
  C_ACC_LANGUAGE_HIP = 2,
  C_ACC_LANGUAGE_OPENCL = 3
} c_acc_language;

enum {
  C_ACC_FEATURE_DOUBLE = 1,        /* kernels can use double */
  C_ACC_FEATURE_ATOMIC_DOUBLE = 2, /* and c_acc_atomic_add_double */
  C_ACC_FEATURE_POINTERS = 4       /* and follow device pointers that are stored in device memory */
};

/* The strings live until the last finalize. */
typedef struct c_acc_device_info {
  size_t size;
  const char *backend;
  const char *name;
  const char *architecture; /* such as "sm_90" or "gfx90a" */
  const char *compiler;     /* name and version; "" if there is none */
  c_acc_device_kind kind;
  c_acc_language language;
  uint64_t features; /* C_ACC_FEATURE_... */
  uint64_t memory_bytes;
  uint64_t shared_bytes; /* the most shared memory that one group can have */
  int compute_units;
  int warp_threads;  /* 1 if the device does not say */
  int group_threads; /* the most threads in one group */
} c_acc_device_info;

/* Neither these two nor a selection start a device: its first use does. */
C_ACC_API c_acc_status c_acc_device_count(int *count);
C_ACC_API c_acc_status c_acc_device_query(int device, c_acc_device_info *info);

/* Selects the device for all threads. At first it is C_ACC_DEVICE or, without that, the node-local
 * MPI or Slurm rank modulo the number of GPUs with FP64, or else of devices. */
C_ACC_API c_acc_status c_acc_device_select(int device);

/* Overrides the selection for the calling thread, until the last finalize. C_ACC_SELECTED ends the
 * override. */
C_ACC_API c_acc_status c_acc_device_select_for_thread(int device);

/* The selection as the calling thread sees it. */
C_ACC_API c_acc_status c_acc_device_selected(int *device);

/* Blocks until the work of all the device's streams is done. */
C_ACC_API c_acc_status c_acc_device_synchronize(int device);

/* Memory that the pool keeps for reuse counts as available. */
C_ACC_API c_acc_status c_acc_device_memory(int device, uint64_t *available_bytes);

/* The vendor's context, which stays ours: the primary CUcontext, or a cl_context. Else NULL. */
C_ACC_API c_acc_status c_acc_device_native(int device, void **native);

/* Streams. Work on one stream runs in order; streams are ordered only by events. NULL stands for
 * the selected device's default stream, an ordinary stream that the library owns. */

/* The priorities that the device tells apart. Lower is more urgent, so *greatest <= *least. */
C_ACC_API c_acc_status c_acc_stream_priorities(int device, int *least, int *greatest);

/* `priority` is a hint: lower is more urgent, 0 is normal, and any value is clamped to range. */
C_ACC_API c_acc_status c_acc_stream_create(int device, int priority, c_acc_stream *stream);

/* Blocks until the stream's work is done. The handle is gone even if that reports an error. */
C_ACC_API c_acc_status c_acc_stream_destroy(c_acc_stream stream);

/* Blocks until the stream's work is done. */
C_ACC_API c_acc_status c_acc_stream_synchronize(c_acc_stream stream);

/* Later work on the stream waits for the event's latest record, which may be on another device. */
C_ACC_API c_acc_status c_acc_stream_wait(c_acc_stream stream, c_acc_event event);

#define C_ACC_MAX_CALL_BYTES 512
typedef void (*c_acc_host_function)(void *data);

/* Runs `function` on the host in stream order, on any thread. It gets a suitably aligned copy of
 * the `bytes` at `data`, at most C_ACC_MAX_CALL_BYTES. It must not call c_acc or the vendor. */
C_ACC_API c_acc_status c_acc_stream_call(c_acc_stream stream, c_acc_host_function function,
                                         const void *data, size_t bytes);

/* The number of the stream's device, which never changes. */
C_ACC_API c_acc_status c_acc_stream_device(c_acc_stream stream, int *device);

/* A number that each launch on the stream raises by one, that all other work on it raises too, and
 * that no other stream has. By it, a library knows that nothing has followed its own launch. It is
 * 0 if that cannot be known: while the stream records, and once you have its native stream. */
C_ACC_API c_acc_status c_acc_stream_position(c_acc_stream stream, uint64_t *position);

/* The vendor's stream (CUstream, hipStream_t, cl_command_queue), which stays ours. NULL on the
 * host. Work that you put on it is part of the stream's order, for c_acc_memory_free too. */
C_ACC_API c_acc_status c_acc_stream_native(c_acc_stream stream, void **native);

/* Wraps a vendor's stream of the device. It stays yours, and must outlive the handle. */
C_ACC_API c_acc_status c_acc_stream_adopt(int device, void *native, c_acc_stream *stream);

/* Events. One that was never recorded is complete. */

enum {
  C_ACC_EVENT_TIMED = 1 /* for c_acc_event_elapsed; such events cost more to record */
};

C_ACC_API c_acc_status c_acc_event_create(int device, unsigned flags, c_acc_event *event);

/* The event may still be pending: waits that are already enqueued hold. */
C_ACC_API c_acc_status c_acc_event_destroy(c_acc_event event);

/* Captures the work now on a stream of the event's device. It replaces an earlier record, though
 * not for the waits that are already enqueued. */
C_ACC_API c_acc_status c_acc_event_record(c_acc_event event, c_acc_stream stream);

/* Sets *is_complete to 0 or 1. Polling alone is enough for the work to finish. */
C_ACC_API c_acc_status c_acc_event_query(c_acc_event event, int *is_complete);

/* Blocks until the event is complete. */
C_ACC_API c_acc_status c_acc_event_synchronize(c_acc_event event);

/* Blocks until both are complete. They must be timed, recorded, and of one device. */
C_ACC_API c_acc_status c_acc_event_elapsed(c_acc_event start, c_acc_event stop, double *seconds);

/* The vendor's event (CUevent, hipEvent_t, cl_event) of the latest record. It stays ours, and is
 * valid until the next. NULL on the host, and on OpenCL before the first record. */
C_ACC_API c_acc_status c_acc_event_native(c_acc_event event, void **native);

/* Wraps a vendor's event of the device. It stays yours, and must outlive the handle. */
C_ACC_API c_acc_status c_acc_event_adopt(int device, void *native, c_acc_event *event);

/* Memory. Device pointers are real addresses: any pointer into an allocation works in every call.
 * So does device memory that you got from CUDA or HIP, and on the host backend any memory. */

typedef enum c_acc_memory_kind {
  C_ACC_MEMORY_DEVICE = 0,
  C_ACC_MEMORY_PINNED = 1 /* host memory that copies to and from the device need not wait for */
} c_acc_memory_kind;

/* Allocates for the stream's device, aligned to at least 64 bytes; zero bytes give NULL. Pinned
 * memory is usable at once, and so is device memory if `stream` is NULL. Otherwise it is usable in
 * the stream's order: another stream must first wait for this one. Out of memory, the call waits
 * for the pool and empties it before it fails. */
C_ACC_API c_acc_status c_acc_memory_allocate(c_acc_memory_kind kind, size_t bytes,
                                             c_acc_stream stream, void **pointer);

/* Allocates device memory that only work on `stream` will use, until you free it on that stream.
 * While the stream records, it may be scratch memory that the recording has freed, so that a graph
 * of many calls keeps the scratch of one. Its contents then do not last from launch to launch. */
C_ACC_API c_acc_status c_acc_scratch_allocate(size_t bytes, c_acc_stream stream, void **pointer);

/* Returns an allocation to the pool. It is not reused ahead of the work now on `stream` or, if
 * that is NULL, ahead of the work now on any stream. A stream must be behind all uses of the
 * memory, its allocation included. Blocks only when the pool overflows. */
C_ACC_API c_acc_status c_acc_memory_free(void *pointer, c_acc_stream stream);

/* The bytes from `pointer` to the end of its allocation, or SIZE_MAX if the backend cannot tell.
 * An error if the device cannot use that memory. */
C_ACC_API c_acc_status c_acc_memory_extent(int device, const void *pointer, size_t *bytes);

/* Whether it is HIP's fine-grained memory, as from hipHostMalloc or hipMallocManaged. There, the
 * floating-point atomics of -munsafe-fp-atomics are lost. Memory from c_acc never is. */
C_ACC_API c_acc_status c_acc_memory_is_fine_grained(int device, const void *pointer,
                                                    int *is_fine_grained);

/* The vendor's name for device memory: on OpenCL a cl_mem, which stays ours, and a byte offset into
 * it. Elsewhere it is the pointer itself, and 0. */
C_ACC_API c_acc_status c_acc_memory_native(int device, const void *pointer, void **native,
                                           size_t *offset);

/* Gives a cl_mem of the device's context an address. c_acc_memory_free ends that, and blocks until
 * the work on it is done. Other backends need no such step, and refuse it. */
C_ACC_API c_acc_status c_acc_memory_adopt(int device, void *native, void **pointer);

/* Makes an array of yours as good as C_ACC_MEMORY_PINNED memory, for all devices. It must not be
 * pinned yet, and a copy that starts in it must end in it. Unpin it before you free it. */
C_ACC_API c_acc_status c_acc_memory_pin(void *host, size_t bytes);

/* `host` is the start of a pinned array, or NULL. Blocks until all streams are done. */
C_ACC_API c_acc_status c_acc_memory_unpin(void *host);

typedef struct c_acc_pool_info {
  size_t size;
  uint64_t live_count; /* allocations that were not freed yet */
  uint64_t live_bytes;
  uint64_t cached_bytes;        /* freed and kept for reuse, but ready to be given back */
  uint64_t limit_bytes;         /* the bound on cached_bytes */
  uint64_t held_bytes;          /* all that the pool has from the backend, with its gaps */
  uint64_t backend_allocations; /* the times that it has got memory from there */
} c_acc_pool_info;

C_ACC_API c_acc_status c_acc_pool_query(int device, c_acc_memory_kind kind, c_acc_pool_info *info);

/* Sets the bound, and releases what is above it, which may block. At first it is an eighth of the
 * device's memory, but at most 4 GiB for device memory and 1 GiB for pinned. Until you set it, it
 * rises when the pool must allocate again what the bound made it release: see docs/memory.md. */
C_ACC_API c_acc_status c_acc_pool_limit(int device, c_acc_memory_kind kind, uint64_t bytes);

/* Releases all that is cached, which may block. A bound that has risen by itself starts anew. */
C_ACC_API c_acc_status c_acc_pool_release(int device, c_acc_memory_kind kind);

/* Copies and fills, on memory of the stream's device. A copy whose host side is not
 * C_ACC_MEMORY_PINNED blocks until it is done. The two ranges must not overlap. */
C_ACC_API c_acc_status c_acc_copy_to_device(void *destination, const void *source, size_t bytes,
                                            c_acc_stream stream);
C_ACC_API c_acc_status c_acc_copy_to_host(void *destination, const void *source, size_t bytes,
                                          c_acc_stream stream);
C_ACC_API c_acc_status c_acc_copy_on_device(void *destination, const void *source, size_t bytes,
                                            c_acc_stream stream);
C_ACC_API c_acc_status c_acc_fill(void *destination, unsigned char value, size_t bytes,
                                  c_acc_stream stream);

#define C_ACC_MAX_RANK 3

/* Elements with gaps between them, such as a face of a grid. The address that goes with it is that
 * of the first element, and dimension 0 runs fastest. As in any section of an array, each stride
 * must step over all elements of the dimensions with smaller strides. */
typedef struct c_acc_section {
  size_t size;
  size_t element_bytes;
  int rank;                        /* the dimensions in use */
  size_t counts[C_ACC_MAX_RANK];   /* of elements; with a zero, the section is empty */
  int64_t strides[C_ACC_MAX_RANK]; /* in bytes, of either sign; 0 leaves no gap */
} c_acc_section;

/* Like the copies above, for the elements of sections in their order. One of the two may be NULL,
 * which stands for as many bytes without gaps; else they have one shape. They may interleave, but
 * share no byte. If the backend fails, a part of the copy may have been enqueued. */
C_ACC_API c_acc_status c_acc_copy_to_device_strided(void *destination, const c_acc_section *to,
                                                    const void *source, const c_acc_section *from,
                                                    c_acc_stream stream);
C_ACC_API c_acc_status c_acc_copy_to_host_strided(void *destination, const c_acc_section *to,
                                                  const void *source, const c_acc_section *from,
                                                  c_acc_stream stream);
C_ACC_API c_acc_status c_acc_copy_on_device_strided(void *destination, const c_acc_section *to,
                                                    const void *source, const c_acc_section *from,
                                                    c_acc_stream stream);

/* Kernels. docs/kernels.md describes their language. */

#define C_ACC_MAX_SOURCE_BYTES (16 << 20)
#define C_ACC_MAX_ARGUMENTS 64

enum {
  /* The kernel calls c_acc_await_previous() before it touches memory, so it may be started while
   * the one before it on the stream still runs. That hides the latency of the launch. */
  C_ACC_KERNEL_EARLY_START = 1,
  /* Rather than compile, fail with C_ACC_ERROR_UNAVAILABLE. */
  C_ACC_KERNEL_ONLY_IF_CACHED = 2
};

typedef struct c_acc_kernel_source {
  size_t size;
  const char *text;
  const char *entry;   /* the name of the kernel function */
  const char *options; /* for the vendor's compiler, separated by spaces; such as "-DN=4" */
  size_t shared_bytes; /* the size of C_ACC_SHARED_BUFFER */
  uint64_t flags;      /* C_ACC_KERNEL_... */
} c_acc_kernel_source;

/* Compiles for `device`, or takes the binary from the cache in memory or on disk. Blocks for that
 * long, and holds up no other source. The strings are not needed afterwards. An exit of the process
 * waits for the call; one that starts later, on another thread, is C_ACC_ERROR_LIFECYCLE. */
C_ACC_API c_acc_status c_acc_kernel_create(int device, const c_acc_kernel_source *source,
                                           c_acc_kernel *kernel);

/* Blocks until the device is idle. A graph that has recorded the kernel still works. */
C_ACC_API c_acc_status c_acc_kernel_destroy(c_acc_kernel kernel);

/* A dimension of zero counts as one, except groups[0]: with zero there, nothing is launched. */
typedef struct c_acc_grid {
  uint32_t groups[3];
  uint32_t threads[3]; /* in a group */
} c_acc_grid;

/* A value: its address and size. A device pointer: the pointer itself, and zero bytes. */
typedef struct c_acc_argument {
  const void *value;
  size_t bytes;
} c_acc_argument;

/* Launches on a stream of the kernel's device. The arguments are copied during the call. */
C_ACC_API c_acc_status c_acc_kernel_launch(c_acc_kernel kernel, const c_acc_grid *grid,
                                           const c_acc_argument *arguments, int count,
                                           c_acc_stream stream);

/* Graphs. While a stream records, the copies, fills, launches and host calls that it is given, and
 * so the stacks too, are checked and kept instead of run. docs/mapping.md has examples.
 *
 * - The host side of a recorded copy must be C_ACC_MEMORY_PINNED. It is read or written at each
 *   launch; kernel arguments and the data of a host call are those of the recording.
 * - c_acc_memory_allocate on the stream allocates at once, and only once. c_acc_memory_free on it
 *   hands the allocation to the graph, which keeps it until it is destroyed.
 * - Synchronising the stream, recording or awaiting an event, launching a graph, and changing the
 *   present table on it fail with C_ACC_ERROR_RECORDING. The recording goes on.
 * - Work that you put on the native stream is not recorded, but runs at once.
 *
 * Other streams, other threads and the compiler are not affected. */

/* The stream must not be NULL, which everyone shares. Destroying it discards the recording. */
C_ACC_API c_acc_status c_acc_graph_begin(c_acc_stream stream);

/* Ends the recording, also if it fails to make a graph of it. A NULL `graph` discards it. */
C_ACC_API c_acc_status c_acc_graph_end(c_acc_stream stream, c_acc_graph *graph);

/* Sets *is_recording to 0 or 1. */
C_ACC_API c_acc_status c_acc_stream_is_recording(c_acc_stream stream, int *is_recording);

/* Enqueues the recorded work on any stream of its device, behind the graph's earlier launches. A
 * graph keeps its kernels alive, but not its memory: it is refused once an allocation that it
 * copies, fills or passes to a kernel has been freed or unmapped. If the backend fails, a part of
 * the work may have been enqueued. */
C_ACC_API c_acc_status c_acc_graph_launch(c_acc_graph graph, c_acc_stream stream);

/* Blocks until the graph's launches are done. */
C_ACC_API c_acc_status c_acc_graph_destroy(c_acc_graph graph);

typedef struct c_acc_graph_info {
  size_t size;
  uint64_t commands;        /* that were recorded */
  uint64_t native_commands; /* of those, in the vendor's own graphs; the rest is submitted anew */
  uint64_t kept_bytes;      /* freed during the recording */
} c_acc_graph_info;

C_ACC_API c_acc_status c_acc_graph_query(c_acc_graph graph, c_acc_graph_info *info);

/* Mapped data. Each device has a present table, of host ranges that have a copy on it. The copy is
 * separate memory on every backend. As in OpenACC, a mapping lives while it has a reference: a
 * dynamic one, from c_acc_map, or a structured one, from c_acc_scope_map.
 *
 * A range may be any part of one mapping. One that overlaps a mapping and reaches beyond it is
 * C_ACC_ERROR_PARTLY_MAPPED. A call that takes a stream uses the table of that stream's device, and
 * changes it at once. Its copy is enqueued like c_acc_copy_to_device; with a NULL stream it always
 * blocks until that is done. */

enum {
  C_ACC_MAP_IN = 1,      /* copy to the device, if this reference creates the mapping */
  C_ACC_MAP_OUT = 2,     /* copy to the host, if dropping this reference ends the mapping */
  C_ACC_MAP_FINALIZE = 4 /* drop all dynamic references, or all attachments, and not just one */
};

#define C_ACC_MAX_LABEL_BYTES 64 /* with the final zero */

/* Takes a dynamic reference: OpenACC's create or, with C_ACC_MAP_IN, copyin. If the range is mapped
 * already, it blocks while the first copy is pending on another stream. `label`, which is copied
 * and cut to fit, names a new mapping in messages. `label` and `address` may be NULL; *address is
 * set as by c_acc_device_address. */
C_ACC_API c_acc_status c_acc_map(const void *host, size_t bytes, unsigned flags, const char *label,
                                 c_acc_stream stream, void **address);

typedef enum c_acc_unmap_outcome {
  C_ACC_UNMAP_ABSENT = 0,  /* the range was not mapped */
  C_ACC_UNMAP_KEPT = 1,    /* other references hold the mapping */
  C_ACC_UNMAP_RELEASED = 2 /* the mapping has ended */
} c_acc_unmap_outcome;

/* Drops a dynamic reference, if there is one: OpenACC's delete or, with C_ACC_MAP_OUT, copyout of
 * this range. It also takes C_ACC_MAP_FINALIZE. The device memory is not reused ahead of the work
 * now on any stream. `outcome` may be NULL. */
C_ACC_API c_acc_status c_acc_unmap(const void *host, size_t bytes, unsigned flags,
                                   c_acc_stream stream, c_acc_unmap_outcome *outcome);

/* Copy a mapped range; one that is not is C_ACC_ERROR_NOT_MAPPED. Like all copies of mapped data,
 * they leave attached pointers as they are. */
C_ACC_API c_acc_status c_acc_update_device(const void *host, size_t bytes, c_acc_stream stream);
C_ACC_API c_acc_status c_acc_update_host(void *host, size_t bytes, c_acc_stream stream);

/* The same for a section within one mapping. The gaps stay as they are on both sides. */
C_ACC_API c_acc_status c_acc_update_device_strided(const void *host, const c_acc_section *section,
                                                   c_acc_stream stream);
C_ACC_API c_acc_status c_acc_update_host_strided(void *host, const c_acc_section *section,
                                                 c_acc_stream stream);

/* Sets *is_mapped to 1 if one mapping holds the whole range, else to 0. Zero bytes ask about the
 * address alone. */
C_ACC_API c_acc_status c_acc_mapped(int device, const void *host, size_t bytes, int *is_mapped);

/* The device's copy of a mapped range. With zero bytes, an address that is not mapped gives NULL
 * and no error. */
C_ACC_API c_acc_status c_acc_device_address(int device, const void *host, size_t bytes,
                                            void **address);

/* The reverse, for any address within a mapping's copy. */
C_ACC_API c_acc_status c_acc_host_address(int device, const void *address, void **host);

/* `member` is the address of a pointer within mapped data, such as &matrix->values. Points its copy
 * at the copy of its target, which must be mapped or NULL, and counts the attachment; a new target
 * starts the count anew. It takes no reference on the target. Blocks for the stream if the copy
 * changes. Needs C_ACC_FEATURE_POINTERS. */
C_ACC_API c_acc_status c_acc_attach(const void *member, c_acc_stream stream);

enum {
  C_ACC_ATTACH_EMPTY = 1 /* the target has no bytes, so the copy gets the host's pointer */
};

#define C_ACC_MAX_DESCRIPTOR_BYTES 1024

/* Like c_acc_attach, for a pointer that is the start of a descriptor, such as that of a Fortran
 * array. Each call copies the rest of its `bytes` to the device, and blocks for the stream. Until
 * it is detached, copies leave the whole descriptor as it is. */
C_ACC_API c_acc_status c_acc_attach_descriptor(const void *member, size_t bytes, unsigned flags,
                                               c_acc_stream stream);

/* Drops an attachment, if there is one, or with C_ACC_MAP_FINALIZE all. With the last, the copy
 * gets the host's value, and the call blocks for the stream. Attachments end with their mapping. */
C_ACC_API c_acc_status c_acc_detach(const void *member, unsigned flags, c_acc_stream stream);

typedef struct c_acc_mapping_info {
  size_t size;
  void *host;
  void *address; /* of the device's copy */
  size_t bytes;
  uint64_t dynamic_references;
  uint64_t structured_references;
  uint64_t attached_pointers;
  char label[C_ACC_MAX_LABEL_BYTES];
} c_acc_mapping_info;

C_ACC_API c_acc_status c_acc_mapping_count(int device, uint64_t *count);

/* Describes the mapping that holds `host`, or else the next one above it; info->bytes is 0 if there
 * is none. To list all, start at NULL and go on from each one's end. */
C_ACC_API c_acc_status c_acc_mapping_query(int device, const void *host, c_acc_mapping_info *info);

typedef void (*c_acc_line_function)(const char *line, void *context);

/* Describes the device's mappings and pools for a human reader. `put` gets each line without its
 * newline, and may call c_acc; if it is NULL, the lines go to stderr. */
C_ACC_API c_acc_status c_acc_dump(int device, c_acc_line_function put, void *context);

/* Scopes. A scope owns things, of any devices, that end together. */

/* `label` names it in messages, and may be NULL. */
C_ACC_API c_acc_status c_acc_scope_create(const char *label, c_acc_scope *scope);

/* Blocks until all streams are done, and ends what the scope owns, the latest first. All of it is
 * gone, and the handle too, even if that reports an error. The last finalize releases the scopes
 * that are left, but copies nothing out. */
C_ACC_API c_acc_status c_acc_scope_release(c_acc_scope scope);

/* Like c_acc_map, but takes a structured reference, which only the scope's release drops: OpenACC's
 * data construct. The flags are C_ACC_MAP_IN and C_ACC_MAP_OUT. */
C_ACC_API c_acc_status c_acc_scope_map(c_acc_scope scope, const void *host, size_t bytes,
                                       unsigned flags, const char *label, c_acc_stream stream,
                                       void **address);

/* The scope frees or destroys these, unless you or another scope have done so first. NULL is
 * ignored. `pointer` is the start of an allocation of either kind. */
C_ACC_API c_acc_status c_acc_scope_own_memory(c_acc_scope scope, void *pointer);
C_ACC_API c_acc_status c_acc_scope_own_stream(c_acc_scope scope, c_acc_stream stream);
C_ACC_API c_acc_status c_acc_scope_own_event(c_acc_scope scope, c_acc_event event);
C_ACC_API c_acc_status c_acc_scope_own_kernel(c_acc_scope scope, c_acc_kernel kernel);
C_ACC_API c_acc_status c_acc_scope_own_graph(c_acc_scope scope, c_acc_graph graph);

typedef void (*c_acc_destructor)(void *object);

/* Keeps an object of yours, which is not NULL, under a copy of the key's bytes. A key that the
 * scope has already is an error. `destroy` may be NULL, and may call c_acc except for init and
 * finalize. */
C_ACC_API c_acc_status c_acc_scope_put(c_acc_scope scope, const void *key, size_t key_bytes,
                                       void *object, c_acc_destructor destroy);

/* Sets *object to what the scope keeps under the key, or to NULL. */
C_ACC_API c_acc_status c_acc_scope_get(c_acc_scope scope, const void *key, size_t key_bytes,
                                       void **object);

#ifdef __cplusplus
}
#endif
#endif
