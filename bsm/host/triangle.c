#include "triangle.h"

#include "common/arithmetic.h"
#include "common/status.h"
#include "common/type.h"

#include <string.h>

c_acc_status full_index_make(const struct team *team, const struct matrix *matrix,
                             struct full_index *index) {
  const struct storage *stored = &matrix->storage;
  const int64_t count = stored->blocks;
  *index = (struct full_index){count, stored->rows, stored->columns, NULL};
  if (!matrix_is_triangle(matrix)) return C_ACC_SUCCESS;
  int64_t *places = NULL;
  TRY(ALLOCATE(team->call, places, count + 1));
#pragma omp parallel for num_threads(team_for(team, count))
  for (int64_t block = 0; block < count; ++block)
    places[block] = stored->rows[block] != stored->columns[block];
  const int64_t images = team_scan(team, places, count);

  int32_t *rows = NULL, *columns = NULL, *originals = NULL;
  TRY(ALLOCATE(team->call, rows, count + images));
  TRY(ALLOCATE(team->call, columns, count + images));
  TRY(ALLOCATE(team->call, originals, images));
#pragma omp parallel for num_threads(team_for(team, count))
  for (int64_t block = 0; block < count; ++block) {
    rows[block] = stored->rows[block];
    columns[block] = stored->columns[block];
    if (rows[block] == columns[block]) continue;
    rows[count + places[block]] = columns[block];
    columns[count + places[block]] = rows[block];
    originals[places[block]] = (int32_t)block;
  }
  *index = (struct full_index){count + images, rows, columns, originals};
  return call_free(team->call, places);
}

/* With a constant size, each copy is a single move. */
static inline void gather(char *to, const char *from, int64_t count, int64_t stride, size_t bytes) {
  for (int64_t at = 0; at < count; ++at)
    memcpy(to + (size_t)at * bytes, from + (size_t)(at * stride) * bytes, bytes);
}

void mirror_copy(struct mirrored_block block, int64_t first, int64_t count, char *to) {
  const c_smm_type type = block.matrix->type;
  const int64_t element = type_bytes(type);
  if (!count) return;
  int64_t row = first / block.width, column = first % block.width;
  for (int64_t done = 0; done < count; ++row, column = 0) {
    const int64_t run = MIN(count - done, block.width - column);
    const char *from = block.values + (row + column * block.height) * element;
    if (element == 4)
      gather(to + done * 4, from, run, block.height, 4);
    else if (element == 8)
      gather(to + done * 8, from, run, block.height, 8);
    else
      gather(to + done * 16, from, run, block.height, 16);
    done += run;
  }
  if (block.matrix->symmetry != C_BSM_HERMITIAN) return;
  for (size_t at = 1; at < 2 * (size_t)count; at += 2)
    real_set(type, to, at, -real_at(type, to, at));
}

void mirror_upper_half(const struct matrix *matrix, char *values, int edge) {
  const struct mirrored_block block = {matrix, values, edge, edge};
  for (int64_t j = 0; j < edge; ++j) {
    const int64_t diagonal = j * edge + j;
    mirror_copy(block, diagonal + 1, edge - j - 1,
                values + (diagonal + 1) * type_bytes(matrix->type));
    if (matrix->symmetry == C_BSM_HERMITIAN)
      real_set(matrix->type, values, 2 * (size_t)diagonal + 1, 0);
  }
}
