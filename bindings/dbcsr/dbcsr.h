/* The accelerator interface that DBCSR links against. docs/dbcsr.md says how DBCSR uses it.
 *
 * Each function returns 0 for success, unless noted, and prints the cause of a failure to stderr:
 * DBCSR only reports that a call failed, and has no way to ask why. */
#ifndef DBCSR_DBCSR_H
#define DBCSR_DBCSR_H

#include "c_acc.h"

enum { DBCSR_REAL4 = 1, DBCSR_REAL8 = 3, DBCSR_COMPLEX4 = 5, DBCSR_COMPLEX8 = 7 };

/* Init and finalize are reference-counted. They do nothing on any thread but the one that made the
 * first init. */
C_ACC_API int c_dbcsr_acc_init(void);
C_ACC_API int c_dbcsr_acc_finalize(void);
C_ACC_API int libsmm_acc_init(void);
C_ACC_API int libsmm_acc_finalize(void);

/* These return a value and not a status. The first says whether DBCSR was built with OpenMP. */
C_ACC_API int libsmm_acc_is_thread_safe(void);
C_ACC_API int libsmm_acc_gpu_warp_size(void);

/* These two work before init. */
C_ACC_API int c_dbcsr_acc_get_ndevices(int *count);
C_ACC_API int c_dbcsr_acc_set_active_device(int device);

C_ACC_API void c_dbcsr_acc_clear_errors(void);
C_ACC_API int c_dbcsr_acc_device_synchronize(void);

C_ACC_API int c_dbcsr_acc_stream_priority_range(int *least, int *greatest);
C_ACC_API int c_dbcsr_acc_stream_create(void **stream, const char *name, int priority);
C_ACC_API int c_dbcsr_acc_stream_destroy(void *stream);
C_ACC_API int c_dbcsr_acc_stream_sync(void *stream);
C_ACC_API int c_dbcsr_acc_stream_wait_event(void *stream, void *event);

C_ACC_API int c_dbcsr_acc_event_create(void **event);
C_ACC_API int c_dbcsr_acc_event_destroy(void *event);
C_ACC_API int c_dbcsr_acc_event_record(void *event, void *stream);
C_ACC_API int c_dbcsr_acc_event_query(void *event, int *has_occurred);
C_ACC_API int c_dbcsr_acc_event_synchronize(void *event);

C_ACC_API int c_dbcsr_acc_dev_mem_allocate(void **memory, size_t bytes);
C_ACC_API int c_dbcsr_acc_dev_mem_deallocate(void *memory);
C_ACC_API int c_dbcsr_acc_dev_mem_set_ptr(void **memory, void *other, size_t offset);
C_ACC_API int c_dbcsr_acc_dev_mem_info(size_t *available, size_t *total);
C_ACC_API int c_dbcsr_acc_host_mem_allocate(void **memory, size_t bytes, void *stream);
C_ACC_API int c_dbcsr_acc_host_mem_deallocate(void *memory, void *stream);
C_ACC_API int c_dbcsr_acc_memcpy_h2d(const void *source, void *destination, size_t bytes,
                                     void *stream);
C_ACC_API int c_dbcsr_acc_memcpy_d2h(const void *source, void *destination, size_t bytes,
                                     void *stream);
C_ACC_API int c_dbcsr_acc_memcpy_d2d(const void *source, void *destination, size_t bytes,
                                     void *stream);
C_ACC_API int c_dbcsr_acc_memset_zero(void *memory, size_t offset, size_t bytes, void *stream);

/* Does nothing to blocks with an edge above `max_edge`. The offsets count from 0. */
C_ACC_API int libsmm_acc_transpose(const int *offsets, int first, int count, void *data, int type,
                                   int m, int n, int max_edge, void *stream);

/* Multiplies a stack, whose offsets count from 1. An entry of `device_stack` is a, b, c. An entry
 * of `host_stack`, which is read only for a mixed stack, is m, n, k, a, b, c and one unused
 * integer. No entry's edges exceed `m_max`, `n_max` and `k_max`. A block of B is stored transposed
 * unless one of its edges is above `max_edge`. After a negative result, C is unchanged, or else
 * each later c_dbcsr_acc_memcpy_d2h fails. */
C_ACC_API int libsmm_acc_process(const int *host_stack, const int *device_stack, int count,
                                 int type, const void *a, const void *b, void *c, int m_max,
                                 int n_max, int k_max, int max_edge, int is_uniform, void *stream,
                                 void *c_stream);

/* Computes each block's sum of squares. All arrays are on the device, and the offsets count from
 * 0. */
C_ACC_API int c_calculate_norms(const double *data, int count, const int *offsets,
                                const int *lengths, float *norms, void *stream);

#endif
