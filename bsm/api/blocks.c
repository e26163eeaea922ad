/* c_bsm_set and c_bsm_get: the checks of their arguments. */
#include "bsm/matrix/blocks.h"
#include "arguments.h"
#include "bsm/distributed/placement.h"
#include "bsm/host/host.h"

#include <inttypes.h>
#include <stdio.h>

/* What an input and an output have in common. */
struct arrays {
  const char *name;
  int64_t count, elements;
  const void *row_starts, *rows, *columns, *offsets, *values;
  c_bsm_memory index_memory, value_memory;
  int64_t index_base;
};

#define ARRAYS_OF(name, given)                                                                     \
  ((struct arrays){name, (given).count, (given).elements, (given).row_starts, (given).rows,        \
                   (given).columns, (given).offsets, (given).values, (given).index_memory,         \
                   (given).value_memory, (given).index_base})

enum { NAME_BYTES = 32 };

static c_acc_status check_range(const struct arrays *arrays, const char *member, int64_t value,
                                int64_t most) {
  char name[NAME_BYTES];
  snprintf(name, sizeof name, "%s->%s", arrays->name, member);
  return input_check_range(name, value, most);
}

static c_acc_status check_array(const struct call *call, const struct arrays *arrays,
                                const char *member, const void *array, c_bsm_memory memory,
                                int64_t count, size_t bytes_each) {
  if (!array || !count || memory != C_BSM_DEVICE) return C_ACC_SUCCESS;
  char name[NAME_BYTES];
  snprintf(name, sizeof name, "%s->%s", arrays->name, member);
  return input_check_array(name, array, call->device, bytes_each, (size_t)count * bytes_each, NULL);
}

static c_acc_status check_arrays(const struct call *call, const struct matrix *matrix,
                                 const struct arrays *arrays) {
  const int64_t element_bytes = type_bytes(matrix->type), count = arrays->count;
  const c_bsm_memory memory = arrays->index_memory;
  TRY(check_range(arrays, "count", count, PTRDIFF_MAX / (int64_t)sizeof(int64_t)));
  TRY(check_range(arrays, "elements", arrays->elements, PTRDIFF_MAX / element_bytes));
  TRY(check_range(arrays, "index_memory", (int)memory, C_BSM_PINNED));
  TRY(check_range(arrays, "value_memory", (int)arrays->value_memory, C_BSM_PINNED));
  TRY(check_range(arrays, "index_base", arrays->index_base, 1));
  TRY(check_array(call, arrays, "row_starts", arrays->row_starts, memory, matrix->rows.count + 1,
                  sizeof(int64_t)));
  TRY(check_array(call, arrays, "rows", arrays->rows, memory, count, sizeof(int32_t)));
  TRY(check_array(call, arrays, "columns", arrays->columns, memory, count, sizeof(int32_t)));
  TRY(check_array(call, arrays, "offsets", arrays->offsets, memory, count, sizeof(int64_t)));
  return check_array(call, arrays, "values", arrays->values, arrays->value_memory, arrays->elements,
                     (size_t)element_bytes);
}

static c_acc_status set(struct runner *runner, c_bsm_matrix handle, const c_bsm_input *theirs) {
  struct call *call = &runner->call;
  struct matrix *matrix = NULL;
  c_bsm_input input;
  TRY(matrix_get(call, "matrix", handle, ACCESS_REPLACE, &matrix));
  TRY(input_read_struct("input", theirs, &input, sizeof input));
  TRY(input_check_range("input->count", input.count, C_BSM_MAX_BLOCKS));
  TRY(check_arrays(call, matrix, &ARRAYS_OF("input", input)));
  if (input.count && !input.row_starts == !input.rows)
    return FAIL(C_ACC_ERROR_ARGUMENT, "give either input->row_starts or input->rows");
  if (input.count && !input.columns) return FAIL(C_ACC_ERROR_ARGUMENT, "input->columns is NULL");

  const size_t mark = call->holding_count;
  struct storage storage;
  struct distribution *distribution = NULL;
  TRY(runner_set(runner, matrix, &input, &storage));
  if (call_is_shared(call)) {
    TRY(runner_start(runner, matrix->type, (double)(storage.elements + storage.blocks)));
    TRY(distribute(runner, matrix, mark, &storage, &distribution));
  }
  return collective_replace(call, matrix, &storage, NULL, distribution, NULL);
}

static c_acc_status get(struct runner *runner, c_bsm_matrix handle, const c_bsm_output *theirs) {
  struct call *call = &runner->call;
  struct matrix *matrix = NULL;
  c_bsm_output output;
  TRY(matrix_get(call, "matrix", handle, ACCESS_READ, &matrix));
  TRY(input_read_struct("output", theirs, &output, sizeof output));
  TRY(check_arrays(call, matrix, &ARRAYS_OF("output", output)));
  const struct storage *storage = &matrix->storage;
  if ((output.rows || output.columns || output.offsets) && output.count < storage->blocks)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "output->count is %" PRId64 ", but the matrix has %" PRId64 " blocks", output.count,
                storage->blocks);
  if (output.values && output.elements < storage->elements)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "output->elements is %" PRId64 ", but the matrix has %" PRId64 " elements",
                output.elements, storage->elements);

  if (!call_is_on_host(call)) return device_get(call, matrix, &output);
  TRY(c_acc_stream_synchronize(call->stream));
  host_get(matrix, &output);
  return C_ACC_SUCCESS;
}

c_acc_status c_bsm_set(c_bsm_matrix matrix, const c_bsm_input *input, c_acc_stream stream) {
  RETURN_WITH_RUNNER(stream, ranks_of(matrix), set, matrix, input);
}

c_acc_status c_bsm_get(c_bsm_matrix matrix, const c_bsm_output *output, c_acc_stream stream) {
  RETURN_WITH_RUNNER(stream, NULL, get, matrix, output);
}
