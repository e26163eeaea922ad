#include "address.h"
#include "program.h"

#include <pthread.h>
#include <stdlib.h>

struct kernel {
  /* A cl_kernel stores its arguments, so this is held from setting them until the launch. */
  pthread_mutex_t lock;
  cl_kernel native;
  cl_uint parameter_count; /* including the offset that was added after each pointer */
  cl_event last_launch;    /* only if the device chains launches */
};

static const char *kernel_prelude(int device) { return devices[device].prelude; }

static void kernel_unload(void *opaque) {
  struct kernel *kernel = opaque;
  if (kernel->last_launch) clReleaseEvent(kernel->last_launch);
  if (kernel->native) clReleaseKernel(kernel->native);
  free(kernel);
}

static c_acc_status load(const struct device *device, const char *entry, const void *binary,
                         size_t bytes, struct kernel *kernel) {
  cl_program program = NULL;
  cl_int result = CL_SUCCESS;
  TRY(program_load(device, binary, bytes, &program));
  kernel->native = clCreateKernel(program, entry, &result);
  clReleaseProgram(program); /* the kernel keeps it */
  if (result == CL_INVALID_KERNEL_NAME)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the source has no C_ACC_KERNEL named \"%s\"", entry);
  TRY(opencl_status(result, "clCreateKernel"));
  return CL_CHECK(clGetKernelInfo(kernel->native, CL_KERNEL_NUM_ARGS,
                                  sizeof kernel->parameter_count, &kernel->parameter_count, NULL));
}

static c_acc_status kernel_load(int device, const c_acc_kernel_source *source, const void *binary,
                                size_t bytes, void **result) {
  struct kernel *kernel = malloc(sizeof *kernel);
  if (!kernel) return FAIL_NO_HOST_MEMORY();
  *kernel = (struct kernel){.lock = PTHREAD_MUTEX_INITIALIZER};
  programs_begin(&devices[device]);
  const c_acc_status status = load(&devices[device], source->entry, binary, bytes, kernel);
  programs_end(&devices[device]);
  if (status == C_ACC_SUCCESS)
    *result = kernel;
  else
    kernel_unload(kernel);
  return status;
}

static cl_int set_argument(cl_kernel kernel, cl_uint *index, c_acc_argument argument) {
  if (argument.bytes) return clSetKernelArg(kernel, (*index)++, argument.bytes, argument.value);
  const struct place place = address_find(argument.value);
  const cl_ulong offset = place.offset;
  const cl_int result = clSetKernelArg(kernel, (*index)++, sizeof(cl_mem), &place.buffer);
  return result == CL_SUCCESS ? clSetKernelArg(kernel, (*index)++, sizeof offset, &offset) : result;
}

/* The caller must hold the kernel's lock. */
static c_acc_status set_arguments(const struct kernel *kernel, const c_acc_argument *arguments,
                                  int count) {
  int pointers = 0;
  for (int i = 0; i < count; ++i) pointers += !arguments[i].bytes;
  if ((cl_uint)(count + pointers) != kernel->parameter_count)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "the kernel takes other arguments than %d, of which %d are pointers; or a macro "
                "or typedef hides the * of a parameter",
                count, pointers);
  cl_uint index = 0;
  for (int i = 0; i < count; ++i) {
    const cl_int result = set_argument(kernel->native, &index, arguments[i]);
    if (result != CL_SUCCESS)
      return FAIL(C_ACC_ERROR_ARGUMENT,
                  "argument %d is not what the kernel takes (OpenCL error %d)", i, result);
  }
  return C_ACC_SUCCESS;
}

static c_acc_status kernel_check(void *opaque, const c_acc_argument *arguments, int count) {
  struct kernel *kernel = opaque;
  pthread_mutex_lock(&kernel->lock);
  const c_acc_status status = set_arguments(kernel, arguments, count);
  pthread_mutex_unlock(&kernel->lock);
  return status;
}

/* The caller must hold the kernel's lock. */
static c_acc_status enqueue(struct kernel *kernel, const c_acc_grid *grid,
                            const struct stream *stream) {
  size_t group[3], all[3];
  for (int i = 0; i < 3; ++i) {
    group[i] = grid->threads[i];
    all[i] = group[i] * grid->groups[i];
  }
  cl_event before = kernel->last_launch, launch = NULL;
  const cl_int result = clEnqueueNDRangeKernel(stream->queue, kernel->native, 3, NULL, all, group,
                                               before ? 1 : 0, before ? &before : NULL,
                                               stream->device->chains_launches ? &launch : NULL);
  TRY(opencl_status(result, "clEnqueueNDRangeKernel"));
  kernel->last_launch = launch;
  if (before) clReleaseEvent(before);
  return C_ACC_SUCCESS;
}

static c_acc_status kernel_launch(void *opaque, const c_acc_grid *grid,
                                  const c_acc_argument *arguments, int count, void *stream) {
  struct kernel *kernel = opaque;
  stream_lock(stream);
  pthread_mutex_lock(&kernel->lock);
  c_acc_status status = set_arguments(kernel, arguments, count);
  if (status == C_ACC_SUCCESS) status = enqueue(kernel, grid, stream);
  pthread_mutex_unlock(&kernel->lock);
  return stream_unlock(stream, status);
}

void opencl_add_kernels(c_acc_backend *table) {
  table->kernel_prelude = kernel_prelude;
  table->kernel_compile = program_compile;
  table->kernel_load = kernel_load;
  table->kernel_unload = kernel_unload;
  table->kernel_launch = kernel_launch;
  table->kernel_check = kernel_check;
}
