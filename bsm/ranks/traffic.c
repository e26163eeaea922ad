#include "traffic.h"

#include "bsm/base/settings.h"
#include "common/clock.h"
#include "common/status.h"

enum {
  PIECE_BYTES = 2 << 20, /* the same on all ranks, whether they stage or not */
  DIRECT_SLOTS = C_BSM_TRANSPORT_SLOTS / 2
};

c_acc_status traffic_begin(struct call *call, int most_messages, struct traffic *traffic) {
  struct message *room = NULL;
  TRY(ALLOCATE_ON_HOST(call, room, 2 * (most_messages + DIRECT_SLOTS)));
  struct message *rest = room + most_messages + DIRECT_SLOTS;
  *traffic = (struct traffic){
      .call = call,
      .outwards = {.messages = room, .pieces = room + most_messages, .is_outwards = true},
      .inwards = {.messages = rest, .pieces = rest + most_messages}};
  return C_ACC_SUCCESS;
}

static void add(struct flow *flow, struct message message) {
  if (message.bytes) flow->messages[flow->count++] = message;
}

void traffic_send(struct traffic *traffic, struct message message) {
  add(&traffic->outwards, message);
  traffic->call->ranks->sent_bytes += message.bytes;
}

void traffic_receive(struct traffic *traffic, struct message message) {
  add(&traffic->inwards, message);
}

static bool takes_device_memory(const struct call *call) {
  const c_acc_language language = call->info.language;
  if (language == C_ACC_LANGUAGE_HOST || language == C_ACC_LANGUAGE_OPENCL)
    return language == C_ACC_LANGUAGE_HOST;
  if (settings.is_gpu_aware >= 0) return settings.is_gpu_aware;
  return call->ranks->transport.device_languages >> language & 1;
}

static c_acc_status prepare_staging(struct call *call, struct staging_lane *lane,
                                    struct flow *flow) {
  size_t pieces = 0;
  for (const struct message *at = flow->messages; at < flow->messages + flow->count; ++at) {
    pieces += DIVIDE_UP(at->bytes, PIECE_BYTES);
    flow->slot_bytes = MAX(flow->slot_bytes, MIN(DIVIDE_UP(at->bytes, 4096) * 4096, PIECE_BYTES));
  }
  flow->slots = (int)MAX(1, MIN(pieces, STAGING_SLOTS));
  flow->lane = lane;
  if (!lane->stream) TRY(c_acc_stream_create(call->device, 0, &lane->stream));
  for (int i = 0; i < flow->slots; ++i)
    if (!lane->is_copied[i]) TRY(c_acc_event_create(call->device, 0, &lane->is_copied[i]));
  return ALLOCATE_ON_HOST(call, flow->pinned, (size_t)flow->slots * flow->slot_bytes);
}

static char *buffer_of(const struct flow *flow, int slot) {
  return flow->pinned ? flow->pinned + (size_t)slot * flow->slot_bytes : flow->pieces[slot].data;
}

static void start_copy(struct traffic *traffic, const struct flow *flow, int slot) {
  const struct message *piece = &flow->pieces[slot];
  if (!flow->pinned || traffic->copy_status != C_ACC_SUCCESS) return;
  c_acc_stream stream = flow->lane->stream;
  traffic->copy_status =
      flow->is_outwards
          ? c_acc_copy_to_host(buffer_of(flow, slot), piece->data, piece->bytes, stream)
          : c_acc_copy_to_device(piece->data, buffer_of(flow, slot), piece->bytes, stream);
  if (traffic->copy_status == C_ACC_SUCCESS)
    traffic->copy_status = c_acc_event_record(flow->lane->is_copied[slot], stream);
}

static c_acc_status start_step(struct traffic *traffic, const struct flow *flow, int64_t number,
                               bool is_copy) {
  const c_bsm_transport *transport = &traffic->call->ranks->transport;
  const int slot = (int)(number % flow->slots);
  const struct message *piece = &flow->pieces[slot];
  if (is_copy) {
    start_copy(traffic, flow, slot);
    return C_ACC_SUCCESS;
  }
  return flow->is_outwards
             ? transport->send(transport->context, slot, piece->rank, buffer_of(flow, slot),
                               (int)piece->bytes)
             : transport->receive(transport->context, DIRECT_SLOTS + slot, piece->rank,
                                  buffer_of(flow, slot), (int)piece->bytes);
}

static c_acc_status test_step(struct traffic *traffic, const struct flow *flow, int64_t number,
                              bool is_copy, int *is_done) {
  const c_bsm_transport *transport = &traffic->call->ranks->transport;
  const int slot = (int)(number % flow->slots);
  if (!is_copy)
    return transport->test(transport->context, flow->is_outwards ? slot : DIRECT_SLOTS + slot,
                           is_done);
  if (flow->pinned && traffic->copy_status == C_ACC_SUCCESS)
    traffic->copy_status = c_acc_event_query(flow->lane->is_copied[slot], is_done);
  if (!flow->pinned || traffic->copy_status != C_ACC_SUCCESS) *is_done = 1;
  return C_ACC_SUCCESS;
}

static struct message cut_piece(struct flow *flow) {
  const struct message *message = &flow->messages[flow->next_message];
  const struct message piece = {message->rank, message->data + flow->next_byte,
                                MIN(PIECE_BYTES, message->bytes - flow->next_byte)};
  flow->next_byte += piece.bytes;
  if (flow->next_byte == message->bytes) ++flow->next_message, flow->next_byte = 0;
  return piece;
}

/* Moves each piece as far as it can go now. */
static c_acc_status advance(struct traffic *traffic, struct flow *flow) {
  const bool copies_first = flow->is_outwards;
  int is_done = 0;
  for (; flow->ended < flow->passed; ++flow->ended) {
    TRY(test_step(traffic, flow, flow->ended, !copies_first, &is_done));
    if (!is_done) break;
  }
  for (; flow->next_message < flow->count && flow->started - flow->ended < flow->slots;
       ++flow->started) {
    flow->pieces[flow->started % flow->slots] = cut_piece(flow);
    TRY(start_step(traffic, flow, flow->started, copies_first));
  }
  for (; flow->passed < flow->started; ++flow->passed) {
    TRY(test_step(traffic, flow, flow->passed, copies_first, &is_done));
    if (!is_done) break;
    TRY(start_step(traffic, flow, flow->passed, !copies_first));
  }
  return C_ACC_SUCCESS;
}

static c_acc_status advance_both(struct traffic *traffic) {
  c_acc_status status = advance(traffic, &traffic->inwards);
  if (status == C_ACC_SUCCESS) status = advance(traffic, &traffic->outwards);
  if (status != C_ACC_SUCCESS) traffic->call->is_settled = true; /* the transport has failed */
  return status;
}

c_acc_status traffic_start(struct traffic *traffic, bool is_on_device) {
  struct call *call = traffic->call;
  traffic->outwards.slots = traffic->inwards.slots = DIRECT_SLOTS;
  if (is_on_device && call_is_shared(call) && !takes_device_memory(call)) {
    TRY(prepare_staging(call, &call->ranks->outwards, &traffic->outwards));
    TRY(prepare_staging(call, &call->ranks->inwards, &traffic->inwards));
  }
  TRY(c_acc_stream_synchronize(call->stream));
  TRY(checkpoint(call, NULL, 0));
  return advance_both(traffic);
}

static bool is_over(const struct flow *flow) {
  return flow->next_message == flow->count && flow->ended == flow->started;
}

static int64_t steps_done(const struct traffic *traffic) {
  const struct flow *out = &traffic->outwards, *in = &traffic->inwards;
  return out->passed + out->ended + in->passed + in->ended;
}

c_acc_status traffic_finish(struct traffic *traffic) {
  double idle_since = seconds_now();
  while (!is_over(&traffic->outwards) || !is_over(&traffic->inwards)) {
    const int64_t before = steps_done(traffic);
    TRY(advance_both(traffic));
    if (steps_done(traffic) > before)
      idle_since = seconds_now();
    else
      pause_between_polls(idle_since);
  }
  if (traffic->copy_status == C_ACC_SUCCESS) return C_ACC_SUCCESS;
  /* The earlier copies must not outlive their buffers. */
  c_acc_stream_synchronize(traffic->outwards.lane->stream);
  c_acc_stream_synchronize(traffic->inwards.lane->stream);
  return traffic->copy_status;
}

c_acc_status traffic_free(const struct traffic *traffic) {
  TRY(call_free(traffic->call, traffic->outwards.pinned));
  TRY(call_free(traffic->call, traffic->inwards.pinned));
  return call_free(traffic->call, traffic->outwards.messages);
}

c_acc_status traffic_run(struct traffic *traffic) {
  TRY(traffic_start(traffic, false));
  TRY(traffic_finish(traffic));
  return traffic_free(traffic);
}
