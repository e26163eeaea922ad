/* The staged kernel's shared memory: a ring of stages, which producer warps fill and consumer warps
 * read in the same order. A stage has as many bytes as it needs, so sparse steps take little room,
 * and the producers can run that much further ahead.
 *
 * The host defines STAGES, the most that are in the ring at once (8, 16 or 32), RING_BYTES and
 * PRODUCERS. */
#ifndef BSM_KERNELS_RING_H
#define BSM_KERNELS_RING_H

#include "basics.h"
#include "common/architectures.h"
#include "tma.h"

typedef struct {
  unsigned commands[32];                                      /* for each consumer */
  unsigned row_places[BAND_SLOTS], column_places[BAND_SLOTS]; /* of fragments in the ring */
} __attribute__((aligned(16))) stage_header;

/* It ends at RING_START(STAGES), where the stages' data begins. */
typedef struct {
  int drawn[32]; /* by which one producer tells the others their next tile */
  mbarrier is_full[STAGES], is_free[STAGES];
  stage_header headers[STAGES];
} ring_memory;

C_ACC_FUNCTION C_ACC_LOCAL char *ring_data(C_ACC_LOCAL ring_memory *memory) {
  return (C_ACC_LOCAL char *)(memory + 1);
}

/* Every lane arrives at the barriers itself. That is faster than a warp barrier and one arrival. */
C_ACC_FUNCTION void ring_setup(C_ACC_LOCAL ring_memory *memory, int consumers) {
  const int thread = c_acc_thread_index(0);
  if (thread < STAGES) {
    mbarrier_init(&memory->is_full[thread], NVIDIA_LANES);
    mbarrier_init(&memory->is_free[thread], consumers * NVIDIA_LANES);
  }
  c_acc_barrier();
}

/* Stages are numbered from 0. One with a negative number, wrapped around, counts as free. */
C_ACC_FUNCTION void await_stage(C_ACC_LOCAL mbarrier *barriers, unsigned stage) {
  mbarrier_wait(&barriers[stage % STAGES], stage / STAGES % 2);
}

/* Every producer lays out all stages alike, but fills only each PRODUCERS-th. */
typedef struct {
  C_ACC_LOCAL ring_memory *memory;
  unsigned stage;     /* the number of the newest one */
  int start, end;     /* of its bytes in the ring */
  unsigned travelled; /* the same end, counted through all laps */
  unsigned begun;     /* on lane l, that count at the start of the last stage with header l */
  int producer, lane;
} ring_writer;

C_ACC_FUNCTION ring_writer ring_writer_of(C_ACC_LOCAL ring_memory *memory, int producer, int lane) {
  const ring_writer writer = {memory, ~0u, 0, 0, 0, 0, producer, lane};
  return writer;
}

/* Lays out the next stage, and returns whether this producer fills it. */
C_ACC_FUNCTION bool ring_append(ring_writer *writer, int bytes) {
  const bool wraps = writer->end + bytes > RING_BYTES;
  if (wraps) writer->travelled += RING_BYTES - writer->end;
  if (writer->lane == ++writer->stage % STAGES) writer->begun = writer->travelled;
  writer->start = wraps ? 0 : writer->end;
  writer->end = writer->start + bytes;
  writer->travelled += bytes;
  return writer->stage % PRODUCERS == writer->producer;
}

/* Waits until the consumers have left the newest stage's header and bytes. The first wait is also
 * what makes the parity of the second one unambiguous. */
C_ACC_FUNCTION C_ACC_LOCAL stage_header *ring_await_room(const ring_writer *writer) {
  const bool is_untouched =
      writer->lane < STAGES && writer->travelled - writer->begun <= RING_BYTES;
  const int newer_stages = c_acc_popcount(c_acc_warp_vote(is_untouched)); /* with this one */
  await_stage(writer->memory->is_free, writer->stage - STAGES);
  await_stage(writer->memory->is_free, writer->stage - newer_stages);
  return &writer->memory->headers[writer->stage % STAGES];
}

/* Hands the stage to the consumers, as soon as the copies of all lanes have filled it. */
C_ACC_FUNCTION void ring_publish(const ring_writer *writer, int offset,
                                 C_ACC_GLOBAL const void *from, int bytes) {
  C_ACC_LOCAL mbarrier *const is_full = &writer->memory->is_full[writer->stage % STAGES];
  mbarrier_arrive_expecting(is_full, bytes);
  if (bytes) bulk_copy(ring_data(writer->memory) + writer->start + offset, from, bytes, is_full);
}

C_ACC_FUNCTION C_ACC_LOCAL const stage_header *ring_read(C_ACC_LOCAL ring_memory *memory,
                                                         unsigned stage) {
  await_stage(memory->is_full, stage);
  return &memory->headers[stage % STAGES];
}

C_ACC_FUNCTION void ring_release(C_ACC_LOCAL ring_memory *memory, unsigned stage) {
  mbarrier_arrive(&memory->is_free[stage % STAGES]);
}

#endif
