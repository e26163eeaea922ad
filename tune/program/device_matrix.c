#include "device_matrix.h"

#include "common/shape.h"
#include "tune/base/program.h"
#include "tune/base/world.h"

void set_blocks(c_bsm_matrix target, const struct block_matrix *matrix, c_acc_stream stream) {
  const c_bsm_input input = {.size = sizeof input,
                             .count = block_matrix_count(matrix),
                             .row_starts = matrix->row_starts,
                             .columns = matrix->columns,
                             .values = matrix->values,
                             .elements = block_matrix_elements(matrix)};
  must(c_bsm_set(target, &input, stream));
}

c_bsm_matrix upload_matrix(const struct block_matrix *matrix, c_acc_stream stream) {
  const c_bsm_shape shape = {.size = sizeof shape,
                             .block_rows = matrix->block_rows,
                             .block_columns = matrix->block_columns,
                             .row_sizes = matrix->row_sizes,
                             .column_sizes = matrix->column_sizes,
                             .type = matrix->type,
                             .symmetry = matrix->is_symmetric ? C_BSM_SYMMETRIC : C_BSM_GENERAL,
                             .ranks = world.ranks};
  c_bsm_matrix made = NULL;
  int device = 0;
  must(c_acc_stream_device(stream, &device));
  must(c_bsm_create(device, &shape, &made));
  if (block_matrix_count(matrix)) set_blocks(made, matrix, stream);
  return made;
}

c_bsm_info info_of(c_bsm_matrix matrix) {
  c_bsm_info info = {.size = sizeof info};
  must(c_bsm_query(matrix, &info));
  return info;
}

c_bsm_matrix matrix_like(c_bsm_info info) {
  c_bsm_shape shape = shape_from(&info);
  shape.ranks = world.ranks;
  c_bsm_matrix matrix = NULL;
  must(c_bsm_create(info.device, &shape, &matrix));
  return matrix;
}

double live_device_bytes(void) {
  c_acc_pool_info pool = {.size = sizeof pool};
  must(c_acc_pool_query(C_ACC_SELECTED, C_ACC_MEMORY_DEVICE, &pool));
  return (double)pool.live_bytes;
}

struct block_matrix room_for(c_bsm_matrix matrix) {
  const c_bsm_info info = info_of(matrix);
  struct block_matrix room;
  if (!block_matrix_allocate_rows(&room, info.type, info.block_rows, info.block_columns))
    die("out of host memory");
  for (int32_t i = 0; i < info.block_rows; ++i) room.row_sizes[i] = info.row_sizes[i];
  for (int32_t i = 0; i < info.block_columns; ++i) room.column_sizes[i] = info.column_sizes[i];
  room.is_symmetric = info.symmetry != C_BSM_GENERAL;
  room.row_starts[info.block_rows] = info.blocks;
  if (!block_matrix_allocate_columns(&room)) die("out of host memory");
  room.offsets[info.blocks] = info.elements;
  room.values = resize(NULL, (size_t)info.elements, (size_t)type_bytes(info.type));
  return room;
}

void get_blocks(c_bsm_matrix matrix, const struct block_matrix *room, c_acc_stream stream) {
  const c_bsm_info info = info_of(matrix);
  const c_bsm_output output = {.size = sizeof output,
                               .count = info.blocks,
                               .row_starts = room->row_starts,
                               .columns = room->columns,
                               .offsets = room->offsets,
                               .values = room->values,
                               .elements = info.elements};
  must(c_bsm_get(matrix, &output, stream));
}
