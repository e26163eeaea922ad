/* Builds the vendor's graphs, by capturing commands on a private stream. */
#include "gpu.h"

#include <stdlib.h>

struct graph {
  gpu_executable executable;
  int device;
};

/* The relaxed mode leaves all threads free to allocate, load kernels and wait meanwhile. */
static c_acc_status graph_begin(int device, void **result) {
  void *opaque = NULL;
  TRY(gpu_stream_new(device, 0, &opaque));
  const struct stream *recorder = opaque;
  const c_acc_status status =
      GPU_ON(device, gpu_capture_begin(recorder->native, GPU_CAPTURE_RELAXED));
  if (status == C_ACC_SUCCESS)
    *result = opaque;
  else
    gpu_stream_delete(opaque);
  return status;
}

static c_acc_status instantiate(int device, gpu_graph captured, void **result) {
  struct graph *graph = malloc(sizeof *graph);
  if (!graph) return FAIL_NO_HOST_MEMORY();
  graph->device = device;
  const c_acc_status status =
      GPU_ON(device, gpu_graph_instantiate(&graph->executable, captured, 0));
  if (status == C_ACC_SUCCESS)
    *result = graph;
  else
    free(graph);
  return status;
}

static c_acc_status graph_end(void *opaque, void **graph) {
  const struct stream *recorder = opaque;
  const int device = recorder->device;
  gpu_graph captured = NULL;
  c_acc_status status = GPU_ON(device, gpu_capture_end(recorder->native, &captured));
  gpu_stream_delete(opaque);
  if (status == C_ACC_SUCCESS) status = instantiate(device, captured, graph);
  if (captured) GPU_QUIETLY_ON(device, gpu_graph_destroy(captured));
  return status;
}

static void graph_destroy(void *opaque) {
  struct graph *graph = opaque;
  GPU_QUIETLY_ON(graph->device, gpu_executable_destroy(graph->executable));
  free(graph);
}

static c_acc_status graph_launch(void *opaque, void *stream) {
  const struct graph *graph = opaque;
  return GPU_ON(graph->device,
                gpu_executable_launch(graph->executable, ((struct stream *)stream)->native));
}

void gpu_add_graphs(c_acc_backend *table) {
  if (!GPU_CAPTURES_LAUNCHES) return;
  table->graph_begin = graph_begin;
  table->graph_end = graph_end;
  table->graph_destroy = graph_destroy;
  table->graph_launch = graph_launch;
}
