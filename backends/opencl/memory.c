#include "address.h"

#include <sys/mman.h>

/* Reserves the range of addresses that stands for a buffer. The range is inaccessible, so host code
 * that follows a device pointer faults at once. */
static c_acc_status give_address(struct device *device, cl_mem buffer, size_t bytes,
                                 void **pointer) {
  void *base = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (base == MAP_FAILED) return FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "out of address space");
  const c_acc_status status = address_add(base, bytes, buffer);
  if (status != C_ACC_SUCCESS) {
    munmap(base, bytes);
    return status;
  }
  device->allocated_bytes += bytes;
  *pointer = base;
  return C_ACC_SUCCESS;
}

/* Drivers allocate at a buffer's first use. Using it here makes a lack of memory show here. A
 * blocking write only frees its source, so without clFinish it could land on the client's data. */
static c_acc_status place_on_device(struct device *device, cl_mem buffer, size_t bytes,
                                    void **pointer) {
  const char zero = 0;
  cl_int result =
      clEnqueueWriteBuffer(device->housekeeping, buffer, CL_TRUE, 0, 1, &zero, 0, NULL, NULL);
  if (result == CL_SUCCESS) result = clFinish(device->housekeeping);
  TRY(opencl_status(result == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : result,
                    "placing the buffer"));
  return give_address(device, buffer, bytes, pointer);
}

static void unmap(const struct device *device, cl_mem buffer, void *pointer) {
  clEnqueueUnmapMemObject(device->housekeeping, buffer, pointer, 0, NULL, NULL);
  clFinish(device->housekeeping);
}

/* Pinned memory is a host buffer that stays mapped. */
static c_acc_status map_to_host(struct device *device, cl_mem buffer, size_t bytes,
                                void **pointer) {
  cl_int result = CL_SUCCESS;
  *pointer = clEnqueueMapBuffer(device->housekeeping, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                0, bytes, 0, NULL, NULL, &result);
  TRY(opencl_status(result, "clEnqueueMapBuffer"));
  const c_acc_status status = address_add(*pointer, bytes, buffer);
  if (status != C_ACC_SUCCESS) unmap(device, buffer, *pointer);
  return status;
}

static c_acc_status memory_allocate(int index, c_acc_memory_kind kind, size_t bytes,
                                    void **pointer) {
  struct device *device = &devices[index];
  const bool is_pinned = kind == C_ACC_MEMORY_PINNED;
  /* Some drivers would grant more than the device has, and then swap buffers in and out. */
  if (bytes + (is_pinned ? 0 : device->allocated_bytes) > device->memory_bytes)
    return FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "that is more than the device has left");
  cl_int result = CL_SUCCESS;
  cl_mem buffer =
      clCreateBuffer(device->context, CL_MEM_READ_WRITE | (is_pinned ? CL_MEM_ALLOC_HOST_PTR : 0),
                     bytes, NULL, &result);
  /* A driver may grant more than it reports, so the limit is not checked beforehand. */
  if (result != CL_SUCCESS && bytes > device->largest_buffer_bytes)
    return FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "the device's largest buffer has %llu bytes",
                (unsigned long long)device->largest_buffer_bytes);
  TRY(opencl_status(result, "clCreateBuffer"));
  const c_acc_status status =
      (is_pinned ? map_to_host : place_on_device)(device, buffer, bytes, pointer);
  if (status != C_ACC_SUCCESS) clReleaseMemObject(buffer);
  return status;
}

static c_acc_status memory_adopt(int device, void *buffer, void **pointer, size_t *bytes) {
  cl_context context = NULL;
  TRY(CL_CHECK(clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL)));
  TRY(CL_CHECK(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof *bytes, bytes, NULL)));
  if (context != devices[device].context)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "the buffer is not of the context that c_acc_device_native gives");
  TRY(give_address(&devices[device], buffer, *bytes, pointer));
  clRetainMemObject(buffer);
  return C_ACC_SUCCESS;
}

static void *memory_native(const void *pointer, size_t *offset) {
  const struct place place = address_find(pointer);
  *offset = place.offset;
  return place.buffer;
}

static void memory_free(int device, c_acc_memory_kind kind, void *pointer) {
  size_t bytes = 0;
  cl_mem buffer = address_remove(pointer, &bytes);
  if (kind == C_ACC_MEMORY_PINNED) {
    unmap(&devices[device], buffer, pointer);
  } else {
    munmap(pointer, bytes);
    devices[device].allocated_bytes -= bytes;
  }
  clReleaseMemObject(buffer);
}

/* OpenCL 1.2 cannot lock the client's pages, but its copies defer on any host memory. */
static c_acc_status memory_pin(int device, void *host, size_t bytes) {
  (void)device, (void)host, (void)bytes;
  return C_ACC_SUCCESS;
}

static void memory_unpin(int device, void *host) { (void)device, (void)host; }

void opencl_add_memory(c_acc_backend *table) {
  table->memory_allocate = memory_allocate;
  table->memory_adopt = memory_adopt;
  table->memory_native = memory_native;
  table->memory_free = memory_free;
  table->memory_pin = memory_pin;
  table->memory_unpin = memory_unpin;
}
