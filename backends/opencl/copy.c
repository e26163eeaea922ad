/* Copies and fills. */
#include "address.h"

static c_acc_status enqueue_copy(cl_command_queue queue, c_acc_direction direction,
                                 void *destination, const void *source, size_t bytes) {
  const struct place to = address_find(destination), from = address_find(source);
  if (direction == C_ACC_TO_DEVICE)
    return CL_CHECK(
        clEnqueueWriteBuffer(queue, to.buffer, CL_FALSE, to.offset, bytes, source, 0, NULL, NULL));
  if (direction == C_ACC_TO_HOST)
    return CL_CHECK(clEnqueueReadBuffer(queue, from.buffer, CL_FALSE, from.offset, bytes,
                                        destination, 0, NULL, NULL));
  return CL_CHECK(clEnqueueCopyBuffer(queue, from.buffer, to.buffer, from.offset, to.offset, bytes,
                                      0, NULL, NULL));
}

static c_acc_status copy(void *stream, c_acc_direction direction, void *destination,
                         const void *source, size_t bytes) {
  cl_command_queue queue = stream_lock(stream);
  return stream_unlock(stream, enqueue_copy(queue, direction, destination, source, bytes));
}

static c_acc_status fill(void *stream, void *destination, unsigned char value, size_t bytes) {
  const struct place to = address_find(destination);
  /* Drivers fill one pattern at a time, so a wide pattern is faster. It is used where the range's
   * alignment allows. */
  const cl_uint word = value * 0x01010101U;
  const size_t width = (to.offset | bytes) % sizeof word ? 1 : sizeof word;
  cl_command_queue queue = stream_lock(stream);
  const c_acc_status status = CL_CHECK(
      clEnqueueFillBuffer(queue, to.buffer, &word, width, to.offset, bytes, 0, NULL, NULL));
  return stream_unlock(stream, status);
}

/* One side of a box: a place in a buffer, or else host memory. */
struct side {
  struct place place;
  char *host;
};

static cl_int enqueue_box(cl_command_queue queue, struct side to, struct side from,
                          const c_acc_box *box) {
  const size_t region[] = {box->bytes, box->rows, box->planes};
  const size_t to_origin[3] = {to.place.offset}, from_origin[3] = {from.place.offset};
  const c_acc_pitches out = box->destination, in = box->source;
  if (from.host)
    return clEnqueueWriteBufferRect(queue, to.place.buffer, CL_FALSE, to_origin, from_origin,
                                    region, out.row, out.plane, in.row, in.plane, from.host, 0,
                                    NULL, NULL);
  if (to.host)
    return clEnqueueReadBufferRect(queue, from.place.buffer, CL_FALSE, from_origin, to_origin,
                                   region, in.row, in.plane, out.row, out.plane, to.host, 0, NULL,
                                   NULL);
  return clEnqueueCopyBufferRect(queue, from.place.buffer, to.place.buffer, from_origin, to_origin,
                                 region, in.row, in.plane, out.row, out.plane, 0, NULL, NULL);
}

static struct side advanced(struct side side, size_t bytes) {
  if (side.host)
    side.host += bytes;
  else
    side.place.offset += bytes;
  return side;
}

static c_acc_box rows_of(const c_acc_box *box, size_t rows, size_t to_pitch, size_t from_pitch) {
  return (c_acc_box){
      box->bytes, rows, 1, {to_pitch, rows * to_pitch}, {from_pitch, rows * from_pitch}};
}

/* NVIDIA's driver refuses a box if the gap after its last row or plane would leave the buffer. The
 * last plane, and the last row of that, are then copied by themselves. */
static cl_int copy_rectangle(cl_command_queue queue, struct side to, struct side from,
                             const c_acc_box *box) {
  cl_int result = enqueue_box(queue, to, from, box);
  if (result != CL_INVALID_VALUE) return result;
  c_acc_box planes = *box;
  result = --planes.planes ? enqueue_box(queue, to, from, &planes) : CL_SUCCESS;
  to = advanced(to, planes.planes * box->destination.plane);
  from = advanced(from, planes.planes * box->source.plane);
  const c_acc_box rows = rows_of(box, box->rows - 1, box->destination.row, box->source.row);
  if (result == CL_SUCCESS && rows.rows) result = enqueue_box(queue, to, from, &rows);
  const c_acc_box last = rows_of(box, 1, box->bytes, box->bytes);
  return result != CL_SUCCESS ? result
                              : enqueue_box(queue, advanced(to, rows.destination.plane),
                                            advanced(from, rows.source.plane), &last);
}

/* The buffer in between lives until its two copies are done. */
static c_acc_status copy_in_two_steps(const struct stream *stream, struct side to, struct side from,
                                      const c_acc_box *box) {
  c_acc_box first = *box, second = *box;
  first.destination = second.source = (c_acc_pitches){box->bytes, box->bytes * box->rows};
  cl_int result = CL_SUCCESS;
  const struct side between = {
      .place.buffer = clCreateBuffer(stream->device->context, CL_MEM_READ_WRITE,
                                     second.source.plane * box->planes, NULL, &result)};
  TRY(opencl_status(result, "clCreateBuffer"));
  result = copy_rectangle(stream->queue, between, from, &first);
  if (result == CL_SUCCESS) result = copy_rectangle(stream->queue, to, between, &second);
  clReleaseMemObject(between.place.buffer);
  return opencl_status(result, "clEnqueueCopyBufferRect");
}

/* Within one buffer, OpenCL wants equal pitches, and takes some interleaved boxes to overlap. */
static c_acc_status copy_box_on_device(const struct stream *stream, struct side to,
                                       struct side from, const c_acc_box *box) {
  const bool has_equal_pitches =
      box->source.row == box->destination.row && box->source.plane == box->destination.plane;
  if (to.place.buffer != from.place.buffer || has_equal_pitches) {
    const cl_int result = copy_rectangle(stream->queue, to, from, box);
    if (result != CL_MEM_COPY_OVERLAP) return opencl_status(result, "clEnqueueCopyBufferRect");
  }
  return copy_in_two_steps(stream, to, from, box);
}

static c_acc_status copy_box(void *stream, c_acc_direction direction, void *destination,
                             const void *source, const c_acc_box *box) {
  struct side to = {.place = address_find(destination)}, from = {.place = address_find(source)};
  if (direction == C_ACC_TO_DEVICE) from = (struct side){.host = (char *)source};
  if (direction == C_ACC_TO_HOST) to = (struct side){.host = destination};
  cl_command_queue queue = stream_lock(stream);
  const c_acc_status status =
      to.host || from.host ? opencl_status(copy_rectangle(queue, to, from, box), "a strided copy")
                           : copy_box_on_device(stream, to, from, box);
  return stream_unlock(stream, status);
}

void opencl_add_copies(c_acc_backend *table) {
  table->copy = copy;
  table->copy_box = copy_box;
  table->fill = fill;
}
