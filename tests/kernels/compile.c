#include "compile.h"

#include "common/kernel_text.h"
#include "compiler.h"
#include "gpu.h"

#include <stdio.h>

extern const char embedded_prelude_h[], embedded_c_acc_primitives_h[];

const c_acc_services *core = &(c_acc_services){sizeof(c_acc_services), .fail = c_acc_error_set};

c_acc_device_info device_of(const char *architecture) {
  const bool is_amd = strncmp(architecture, "gfx", 3) == 0;
  return (c_acc_device_info){.architecture = architecture,
                             .kind = C_ACC_DEVICE_GPU,
                             .language = is_amd ? C_ACC_LANGUAGE_HIP : C_ACC_LANGUAGE_CUDA,
                             .features = C_ACC_FEATURE_DOUBLE | C_ACC_FEATURE_ATOMIC_DOUBLE,
                             .shared_bytes = is_amd ? 64 << 10 : 163 << 10,
                             .compute_units = 100,
                             .warp_threads = is_amd ? 64 : 32,
                             .group_threads = 1024};
}

struct target target_for(const char *architecture) {
  const c_acc_device_info device = device_of(architecture);
  return target_of(&device);
}

c_acc_status compile_source(const char *architecture, const c_acc_kernel_source *source) {
  const struct kernel_file headers[] = {{"c_acc_primitives.h", embedded_c_acc_primitives_h}, {0}};
  char *resolved = NULL, *text = NULL;
  OK(kernel_text_resolve(source->text, headers, &resolved));
  void *binary = NULL;
  size_t bytes = 0;
  assert_true(asprintf(&text, "#define C_ACC_SHARED_BYTES %zu\n%s\n%s", source->shared_bytes,
                       embedded_prelude_h, resolved) > 0);
  const c_acc_status status =
      compiler_run(architecture, text, (const char *[]){source->options, NULL}, &binary, &bytes);
  if (status == C_ACC_SUCCESS) assert_true(bytes > 0);
  free(resolved);
  free(text);
  free(binary);
  return status;
}
