#include "graph.h"

#include "acc/base/handle.h"
#include "acc/memory/memory.h"
#include "acc/runtime/lifecycle.h"
#include "acc/runtime/plugin.h"
#include "acc/runtime/stream.h"
#include "common/input_struct.h"
#include "recording.h"

#include <stdlib.h>

/* Consecutive commands. Each host call is a part of its own, since the vendors' graphs differ in
 * how they take those. */
struct part {
  const struct command *commands;
  size_t count;
  void *native; /* the plugin's graph of them, if there is one */
};

struct graph {
  struct device *device;
  struct recording *recording;
  pthread_mutex_t launching;
  void *done;           /* the plugin's event, behind the latest launch */
  c_acc_stream last_on; /* the stream of that launch; a handle, since those are never reused */
  size_t part_count;
  struct part parts[];
};

void graph_delete(void *opaque) {
  struct graph *graph = opaque;
  for (size_t i = 0; i < graph->part_count; ++i)
    if (graph->parts[i].native) backend.graph_destroy(graph->parts[i].native);
  if (graph->done) backend.event_destroy(graph->done);
  recording_delete(graph->recording);
  pthread_mutex_destroy(&graph->launching);
  free(graph);
}

static c_acc_status run_commands(const struct part *part, void *stream) {
  for (size_t i = 0; i < part->count; ++i) TRY(command_run(&part->commands[i], stream));
  return C_ACC_SUCCESS;
}

static c_acc_status make_native(const struct device *device, struct part *part) {
  void *recorder = NULL, *native = NULL;
  TRY(backend.graph_begin(device->index, &recorder));
  const c_acc_status status = run_commands(part, recorder);
  TRY(backend.graph_end(recorder, &native));
  if (status == C_ACC_SUCCESS)
    part->native = native;
  else
    backend.graph_destroy(native);
  return status;
}

static bool starts_part(const struct command *commands, size_t i) {
  return i == 0 || commands[i].kind == COMMAND_CALL || commands[i - 1].kind == COMMAND_CALL;
}

static c_acc_status prepare(struct graph *graph) {
  struct device *device = graph->device;
  void *done = NULL;
  TRY(device_result(device, backend.event_create(device->index, 0, &done)));
  graph->done = done;
  for (size_t i = 0; i < graph->part_count && backend.graph_begin; ++i) {
    if (graph->parts[i].commands->kind == COMMAND_CALL) continue;
    const c_acc_status status = device_result(device, make_native(device, &graph->parts[i]));
    if (status == C_ACC_ERROR_DEVICE_LOST) return status;
    if (status != C_ACC_SUCCESS) c_acc_log(1, "a graph falls back to replay: %s", error_cause());
  }
  return C_ACC_SUCCESS;
}

/* Takes over the recording, also when it fails. */
static c_acc_status publish(struct device *device, struct recording *recording,
                            c_acc_graph *result) {
  size_t part_count = 0;
  for (size_t i = 0; i < recording->count; ++i) part_count += starts_part(recording->commands, i);
  struct graph *graph = calloc(1, sizeof *graph + part_count * sizeof *graph->parts);
  if (!graph) {
    recording_delete(recording);
    return FAIL_NO_HOST_MEMORY();
  }
  graph->device = device;
  graph->recording = recording;
  pthread_mutex_init(&graph->launching, NULL);
  for (size_t i = 0; i < recording->count; ++i) {
    if (starts_part(recording->commands, i))
      graph->parts[graph->part_count++].commands = &recording->commands[i];
    ++graph->parts[graph->part_count - 1].count;
  }

  void *handle = NULL;
  c_acc_status status = prepare(graph);
  if (status == C_ACC_SUCCESS) status = handle_create(HANDLE_GRAPH, graph, &handle);
  if (status == C_ACC_SUCCESS)
    *result = handle;
  else
    graph_delete(graph);
  return status;
}

c_acc_status c_acc_graph_begin(c_acc_stream stream) {
  ENTER();
  if (!stream)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the default stream cannot record; create a stream");
  struct stream *found = NULL;
  struct recording *recording = NULL;
  struct recorder *none = NULL;
  TRY(stream_get(stream, &found));
  TRY(recording_new(&recording));
  if (atomic_compare_exchange_strong(&found->recording, &none, &recording->recorder))
    return C_ACC_SUCCESS;
  recording_delete(recording);
  return FAIL(C_ACC_ERROR_RECORDING, "the stream records already");
}

c_acc_status c_acc_graph_end(c_acc_stream stream, c_acc_graph *graph) {
  ENTER();
  struct stream *found = NULL;
  TRY(stream_get(stream, &found));
  struct recording *recording = recording_of(stream_lock_recording(found));
  if (!recording)
    return FAIL(C_ACC_ERROR_RECORDING, "the stream does not record; call c_acc_graph_begin first");
  found->recording = NULL;
  stream_unlock_recording(found);
  if (graph) return publish(found->device, recording, graph);
  recording_delete(recording);
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_stream_is_recording(c_acc_stream stream, int *is_recording) {
  ENTER();
  REQUIRE_POINTER(is_recording);
  struct stream *found = NULL;
  TRY(stream_get(stream, &found));
  *is_recording = found->recording != NULL;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_scratch_allocate(size_t bytes, c_acc_stream stream, void **pointer) {
  ENTER();
  REQUIRE_POINTER(pointer);
  TRY(memory_check_size(bytes));
  struct stream *found = NULL;
  TRY(stream_get(stream, &found));
  struct recording *recording = bytes ? recording_of(stream_lock_recording(found)) : NULL;
  if (!recording) return memory_allocate(C_ACC_MEMORY_DEVICE, bytes, stream, pointer);
  const c_acc_status status = recording_allocate_scratch(recording, found->device, bytes, pointer);
  stream_unlock_recording(found);
  return status;
}

static c_acc_status run_parts(const struct graph *graph, void *stream) {
  for (size_t i = 0; i < graph->part_count; ++i) {
    const struct part *part = &graph->parts[i];
    TRY(part->native ? backend.graph_launch(part->native, stream) : run_commands(part, stream));
  }
  return C_ACC_SUCCESS;
}

/* Needs the lock. Launches share the graph's memory, so they must not overlap. */
static c_acc_status launch(struct graph *graph, c_acc_stream handle, struct stream *stream) {
  TRY(recording_check_memory(graph->recording));
  if (handle != graph->last_on) TRY(backend.stream_wait(stream->object, graph->done));
  graph->last_on = handle;
  const c_acc_status status = run_parts(graph, stream->object);
  /* Also after a failure, which may have left a part of the work on the stream. */
  const c_acc_status marked = backend.event_record(graph->done, stream->object);
  stream_count_work(stream);
  if (marked != C_ACC_SUCCESS) stream_synchronize(stream);
  return status == C_ACC_SUCCESS ? marked : status;
}

c_acc_status c_acc_graph_launch(c_acc_graph graph, c_acc_stream stream) {
  ENTER();
  void *object = NULL;
  struct stream *on = NULL;
  TRY(handle_find(HANDLE_GRAPH, graph, &object));
  TRY(stream_get_running(stream, &on));
  struct graph *found = object;
  TRY(stream_check_device(on, "graph", found->device));
  pthread_mutex_lock(&found->launching);
  const c_acc_status status = launch(found, stream, on);
  pthread_mutex_unlock(&found->launching);
  return device_result(on->device, status);
}

c_acc_status c_acc_graph_destroy(c_acc_graph graph) {
  ENTER();
  if (!graph) return C_ACC_SUCCESS;
  void *object = NULL;
  TRY(handle_take(HANDLE_GRAPH, graph, &object));
  struct graph *found = object;
  const c_acc_status status = device_result(found->device, backend.event_synchronize(found->done));
  graph_delete(found);
  return status;
}

c_acc_status c_acc_graph_query(c_acc_graph graph, c_acc_graph_info *info) {
  ENTER();
  void *object = NULL;
  TRY(handle_find(HANDLE_GRAPH, graph, &object));
  const struct graph *found = object;
  c_acc_graph_info ours = {.commands = found->recording->count,
                           .kept_bytes = found->recording->kept_bytes};
  for (size_t i = 0; i < found->part_count; ++i)
    if (found->parts[i].native) ours.native_commands += found->parts[i].count;
  return error_in_call(input_write_struct("info", info, &ours, sizeof ours));
}
