/* c_acc_launch of launch.F90. */
#include "bindings/fortran/arrays/span.h"
#include "common/arithmetic.h"
#include "common/status.h"

#include <stdbool.h>
#include <string.h>

void c_acc_fortran_stop(int status);

/* `given` is one integer, or an array of up to three. */
static c_acc_status read_sizes(const char *name, const CFI_cdesc_t *given, uint32_t sizes[3]) {
  const CFI_index_t count = given->rank ? given->dim[0].extent : 1;
  if (given->rank > 1 || count < 1 || count > 3)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s must have 1 to 3 elements", name);
  for (CFI_index_t i = 0; i < count; ++i) {
    const int size =
        *(const int *)((const char *)given->base_addr + (i ? i * given->dim[0].sm : 0));
    if (size < 0) return FAIL(C_ACC_ERROR_ARGUMENT, "%s is negative", name);
    sizes[i] = (uint32_t)size;
  }
  return C_ACC_SUCCESS;
}

/* flang 19 describes a type(c_ptr) like any other derived type, so it is known by its value. */
static bool is_undeclared_address(const CFI_cdesc_t *given, int device) {
#ifdef FORTRAN_ISO_NAMESPACE_ /* only flang's header has it */
  if (given->rank || given->type != CFI_type_struct || given->elem_len != sizeof(void *))
    return false;
  void *pointer = NULL, *copy = NULL;
  size_t bytes = SIZE_MAX;
  memcpy(&pointer, given->base_addr, sizeof pointer);
  return (c_acc_device_address(device, pointer, 0, &copy) == C_ACC_SUCCESS && copy) ||
         (c_acc_memory_extent(device, pointer, &bytes) == C_ACC_SUCCESS && bytes != SIZE_MAX);
#else
  (void)given, (void)device;
  return false;
#endif
}

/* A scalar is a value. An array or an address is a pointer: to its copy, if it is mapped. */
static c_acc_status read_argument(const CFI_cdesc_t *given, int device, c_acc_argument *argument) {
  struct span span = span_of(given);
  if (is_undeclared_address(given, device)) span.form = FORM_ADDRESS;
  if (span.form == FORM_STRIDED)
    return FAIL(C_ACC_ERROR_ARGUMENT, "it is a strided section; pass a contiguous one");
  if (given->rank == 0 && span.form != FORM_ADDRESS) {
    *argument = (c_acc_argument){span.start, span.bytes};
    return C_ACC_SUCCESS;
  }
  void *pointer = span.form == FORM_ADDRESS ? *(void **)span.start : span.start, *copy = NULL;
  TRY(c_acc_device_address(device, pointer, 0, &copy));
  if (copy && given->rank) TRY(c_acc_device_address(device, pointer, span.bytes, &copy));
  *argument = (c_acc_argument){copy ? copy : pointer, 0};
  return C_ACC_SUCCESS;
}

static c_acc_status launch(c_acc_kernel kernel, const CFI_cdesc_t *groups,
                           const CFI_cdesc_t *threads, const CFI_cdesc_t *const *given, int count,
                           c_acc_stream stream) {
  c_acc_grid grid = {0};
  c_acc_argument arguments[C_ACC_MAX_ARGUMENTS] = {0};
  int device = 0;
  TRY(c_acc_stream_device(stream, &device));
  TRY(read_sizes("groups", groups, grid.groups));
  TRY(read_sizes("threads", threads, grid.threads));
  /* An array that is not allocated arrives as absent. Before the last argument, it is NULL. */
  while (count > 0 && !given[count - 1]) --count;
  for (int i = 0; i < count; ++i) {
    const c_acc_status status =
        given[i] ? read_argument(given[i], device, &arguments[i]) : C_ACC_SUCCESS;
    if (status != C_ACC_SUCCESS) return FAIL(status, "argument %d: %s", i, c_acc_error_message());
  }
  return c_acc_kernel_launch(kernel, &grid, arguments, count, stream);
}

static void copy_message(const CFI_cdesc_t *errmsg) {
  memset(errmsg->base_addr, ' ', errmsg->elem_len);
  memcpy(errmsg->base_addr, c_acc_error_message(),
         strnlen(c_acc_error_message(), errmsg->elem_len));
}

#define FOUR(type, name) type name##0, type name##1, type name##2, type name##3
#define SIXTEEN(type, name)                                                                        \
  FOUR(type, name##0), FOUR(type, name##1), FOUR(type, name##2), FOUR(type, name##3)

C_ACC_API void c_acc_fortran_launch(const c_acc_kernel *kernel, const CFI_cdesc_t *groups,
                                    const CFI_cdesc_t *threads, SIXTEEN(const CFI_cdesc_t *, a),
                                    SIXTEEN(const CFI_cdesc_t *, b), const c_acc_stream *stream,
                                    int *stat, const CFI_cdesc_t *errmsg) {
  const CFI_cdesc_t *const given[] = {SIXTEEN(, a), SIXTEEN(, b)};
  const int count = (int)COUNT_OF(given); /* NOLINT(bugprone-sizeof-expression) */
  const c_acc_status status = named(
      "c_acc_launch", launch(*kernel, groups, threads, given, count, stream ? *stream : NULL));
  if (stat) *stat = (int)status;
  if (status != C_ACC_SUCCESS && errmsg) copy_message(errmsg);
  if (status != C_ACC_SUCCESS && !stat) c_acc_fortran_stop((int)status);
}
