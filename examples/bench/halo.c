/* bench_halo EDGE: the update of two opposite faces of a mapped cube, to the host and back, against
 * cudaMemcpy3DAsync on the same pinned array. */
#include "timing.h"

#include <cuda_runtime_api.h>

enum { OURS, VENDORS, WAYS };

struct job {
  size_t edge;
  int axis; /* that the faces stand across */
  double *host, *device;
  c_acc_stream stream;
  void *native;
};

static void move_face(const struct job *job, int way, size_t at, int is_to_host) {
  const size_t edge = job->edge, row = edge * sizeof(double);
  size_t first[3] = {1, 1, 1}, counts[3] = {edge - 2, edge - 2, edge - 2};
  first[job->axis] = at, counts[job->axis] = 1;
  const size_t offset = first[0] + edge * (first[1] + edge * first[2]);
  if (way == OURS) {
    const c_acc_section face = {sizeof face,
                                sizeof(double),
                                3,
                                {counts[0], counts[1], counts[2]},
                                {sizeof(double), (int64_t)row, (int64_t)(row * edge)}};
    must(is_to_host ? c_acc_update_host_strided(job->host + offset, &face, job->stream)
                    : c_acc_update_device_strided(job->host + offset, &face, job->stream));
    return;
  }
  const struct cudaPitchedPtr host = {job->host + offset, row, row, edge},
                              device = {job->device + offset, row, row, edge};
  const struct cudaMemcpy3DParms copy = {
      .srcPtr = is_to_host ? device : host,
      .dstPtr = is_to_host ? host : device,
      .extent = {counts[0] * sizeof(double), counts[1], counts[2]},
      .kind = is_to_host ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice};
  VENDOR(cudaMemcpy3DAsync(&copy, job->native));
}

static void enqueue(const void *opaque, int way) {
  const struct job *job = opaque;
  move_face(job, way, 1, 1);
  move_face(job, way, job->edge - 2, 1);
  move_face(job, way, 0, 0);
  move_face(job, way, job->edge - 1, 0);
}

/* Our copy must move one face of ones into a cube of zeros, and the vendor's copy of zeros must
 * then clear exactly those. */
static void check(const struct job *job) {
  const size_t count = job->edge * job->edge * job->edge;
  must(c_acc_fill(job->device, 0, count * sizeof(double), job->stream));
  for (size_t i = 0; i < count; ++i) job->host[i] = 1;
  move_face(job, OURS, 1, 0);
  must(c_acc_update_host(job->host, count * sizeof(double), job->stream));
  must(c_acc_fill(job->device, 0, count * sizeof(double), job->stream));
  for (size_t wanted = (job->edge - 2) * (job->edge - 2), turn = 0; turn < 2; ++turn, wanted = 0) {
    must(c_acc_stream_synchronize(job->stream));
    for (size_t i = 0; i < count; ++i) wanted -= job->host[i] == 1;
    if (wanted) die("the two copies move different faces");
    move_face(job, VENDORS, 1, 1);
  }
}

int main(int argc, char **argv) {
  struct job job = {.edge = (size_t)parse_number(argc == 2 ? argv[1] : NULL, 4, 1500,
                                                 "usage: bench_halo EDGE, from 4 to 1500")};
  const size_t bytes = job.edge * job.edge * job.edge * sizeof(double);
  must(c_acc_init());
  if (selected_device().language != C_ACC_LANGUAGE_CUDA) die("bench_halo needs C_ACC_BACKEND=cuda");
  job.host = allocate_zeroed(bytes, 1);
  must(c_acc_memory_pin(job.host, bytes));
  must(c_acc_map(job.host, bytes, 0, "cube", NULL, (void **)&job.device));
  must(c_acc_stream_create(C_ACC_SELECTED, 0, &job.stream));
  must(c_acc_stream_native(job.stream, &job.native));
  printf("%6s %10s %10s %6s\n", "across", "c_acc_us", "cuda_us", "ratio");
  for (job.axis = 0; job.axis < 3; ++job.axis) {
    double seconds[WAYS];
    check(&job);
    time_ways(enqueue, &job, WAYS, job.stream, seconds);
    printf("%6c %10.1f %10.1f %6.2f\n", "xyz"[job.axis], 1e6 * seconds[OURS],
           1e6 * seconds[VENDORS], seconds[OURS] / seconds[VENDORS]);
  }
  must(c_acc_finalize());
  free(job.host);
  return EXIT_SUCCESS;
}
