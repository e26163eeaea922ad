/* Copies and fills. */
#include "address.h"

static c_acc_status copy(void *stream, c_acc_direction direction, void *destination,
                         const void *source, size_t bytes) {
  cl_command_queue queue = ((struct stream *)stream)->queue;
  const struct place to = address_find(destination), from = address_find(source);
  if (direction == C_ACC_TO_DEVICE)
    TRY(CL_CHECK(
        clEnqueueWriteBuffer(queue, to.buffer, CL_FALSE, to.offset, bytes, source, 0, NULL, NULL)));
  else if (direction == C_ACC_TO_HOST)
    TRY(CL_CHECK(clEnqueueReadBuffer(queue, from.buffer, CL_FALSE, from.offset, bytes, destination,
                                     0, NULL, NULL)));
  else
    TRY(CL_CHECK(clEnqueueCopyBuffer(queue, from.buffer, to.buffer, from.offset, to.offset, bytes,
                                     0, NULL, NULL)));
  return CL_CHECK(clFlush(queue));
}

static c_acc_status fill(void *stream, void *destination, unsigned char value, size_t bytes) {
  cl_command_queue queue = ((struct stream *)stream)->queue;
  const struct place to = address_find(destination);
  /* Drivers fill one pattern at a time, so a wide pattern is faster. It is used where the range's
   * alignment allows. */
  const cl_uint word = value * 0x01010101U;
  const size_t width = (to.offset | bytes) % sizeof word ? 1 : sizeof word;
  TRY(CL_CHECK(
      clEnqueueFillBuffer(queue, to.buffer, &word, width, to.offset, bytes, 0, NULL, NULL)));
  return CL_CHECK(clFlush(queue));
}

static cl_int copy_rectangle(cl_command_queue queue, struct place to, struct place from,
                             const c_acc_box *box) {
  return clEnqueueCopyBufferRect(
      queue, from.buffer, to.buffer, (size_t[3]){from.offset}, (size_t[3]){to.offset},
      (size_t[]){box->bytes, box->rows, box->planes}, box->source.row, box->source.plane,
      box->destination.row, box->destination.plane, 0, NULL, NULL);
}

/* The buffer in between lives until its two copies are done. */
static c_acc_status copy_in_two_steps(const struct stream *stream, struct place to,
                                      struct place from, const c_acc_box *box) {
  c_acc_box first = *box, second = *box;
  first.destination = second.source = (c_acc_pitches){box->bytes, box->bytes * box->rows};
  cl_int result = CL_SUCCESS;
  const struct place between = {clCreateBuffer(stream->device->context, CL_MEM_READ_WRITE,
                                               second.source.plane * box->planes, NULL, &result),
                                0};
  TRY(opencl_status(result, "clCreateBuffer"));
  result = copy_rectangle(stream->queue, between, from, &first);
  if (result == CL_SUCCESS) result = copy_rectangle(stream->queue, to, between, &second);
  clReleaseMemObject(between.buffer);
  return opencl_status(result, "clEnqueueCopyBufferRect");
}

/* Within one buffer, OpenCL wants equal pitches, and takes some interleaved boxes to overlap. */
static c_acc_status copy_box_on_device(const struct stream *stream, struct place to,
                                       struct place from, const c_acc_box *box) {
  const bool has_equal_pitches =
      box->source.row == box->destination.row && box->source.plane == box->destination.plane;
  if (to.buffer != from.buffer || has_equal_pitches) {
    const cl_int result = copy_rectangle(stream->queue, to, from, box);
    if (result != CL_MEM_COPY_OVERLAP) return opencl_status(result, "clEnqueueCopyBufferRect");
  }
  return copy_in_two_steps(stream, to, from, box);
}

static c_acc_status copy_box(void *stream, c_acc_direction direction, void *destination,
                             const void *source, const c_acc_box *box) {
  cl_command_queue queue = ((struct stream *)stream)->queue;
  const struct place to = address_find(destination), from = address_find(source);
  const size_t region[] = {box->bytes, box->rows, box->planes}, on_host[3] = {0};
  const c_acc_pitches out = box->destination, in = box->source;
  if (direction == C_ACC_TO_DEVICE)
    TRY(CL_CHECK(clEnqueueWriteBufferRect(queue, to.buffer, CL_FALSE, (size_t[3]){to.offset},
                                          on_host, region, out.row, out.plane, in.row, in.plane,
                                          source, 0, NULL, NULL)));
  else if (direction == C_ACC_TO_HOST)
    TRY(CL_CHECK(clEnqueueReadBufferRect(queue, from.buffer, CL_FALSE, (size_t[3]){from.offset},
                                         on_host, region, in.row, in.plane, out.row, out.plane,
                                         destination, 0, NULL, NULL)));
  else
    TRY(copy_box_on_device(stream, to, from, box));
  return CL_CHECK(clFlush(queue));
}

void opencl_add_copies(c_acc_backend *table) {
  table->copy = copy;
  table->copy_box = copy_box;
  table->fill = fill;
}
