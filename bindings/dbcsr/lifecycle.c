/* Init, finalize and devices. */
#include "c_smm.h"
#include "common/environment.h"
#include "common/status.h"
#include "dbcsr.h"
#include "devices.h"
#include "mixed.h"
#include "result.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* The symbol is weak, so that it resolves to DBCSR's own OpenMP runtime, or to NULL if there is
 * none. */
extern int omp_get_level(void) __attribute__((weak));

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int references;
static _Thread_local bool is_master;
/* The device that DBCSR selected before init, by DBCSR's index. */
static atomic_int early_device = C_ACC_SELECTED;
static atomic_bool has_openmp = true;

/* A DBCSR with OpenMP calls init inside a parallel region, and one without cannot. */
static c_acc_status detect_openmp(void) {
  bool is_on = omp_get_level && omp_get_level() > 0;
  TRY(environment_switch("C_ACC_DBCSR_OPENMP", &is_on));
  has_openmp = is_on;
  return C_ACC_SUCCESS;
}

static c_acc_status select_shown(int device) {
  TRY(devices_translate(&device));
  return c_acc_device_select(device);
}

/* Querying the device's memory opens the device. Otherwise that delay would fall into DBCSR's first
 * multiplication. */
static c_acc_status open_device(void) {
  TRY(select_shown(early_device));
  return c_acc_device_memory(C_ACC_SELECTED, &(uint64_t){0});
}

/* DBCSR 2.8 then gives device addresses to MPI, and aborts without naming the cause. DBCSR 2.7
 * ignores the variable, so it is no error. */
static c_acc_status warn_of_g2g(void) {
  c_acc_device_info device = {.size = sizeof device};
  int uses_g2g = 0;
  TRY(c_acc_device_query(C_ACC_SELECTED, &device));
  if (environment_has_number("DBCSR_USE_ACC_G2G", INT_MAX, &uses_g2g) && uses_g2g &&
      !(device.features & C_ACC_FEATURE_POINTERS))
    c_acc_log(0,
              "DBCSR_USE_ACC_G2G cannot work on backend %s, whose device addresses MPI cannot use. "
              "Unset it",
              device.backend);
  return C_ACC_SUCCESS;
}

static c_acc_status start(void) {
  TRY(detect_openmp());
  TRY(c_smm_init());
  c_acc_status status = open_device();
  if (status == C_ACC_SUCCESS) status = warn_of_g2g();
  if (status != C_ACC_SUCCESS) c_smm_finalize();
  is_master = status == C_ACC_SUCCESS;
  return status;
}

static c_acc_status take_reference(void) {
  pthread_mutex_lock(&lock);
  const c_acc_status status = references ? C_ACC_SUCCESS : start();
  if (is_master) ++references;
  pthread_mutex_unlock(&lock);
  return status;
}

static c_acc_status drop_reference(void) {
  c_acc_status status = C_ACC_SUCCESS;
  pthread_mutex_lock(&lock);
  if (is_master && --references == 0) {
    is_master = false;
    early_device = C_ACC_SELECTED;
    mixed_end();
    status = c_smm_finalize();
  }
  pthread_mutex_unlock(&lock);
  return status;
}

int c_dbcsr_acc_init(void) { return RESULT(take_reference()); }
int c_dbcsr_acc_finalize(void) { return RESULT(drop_reference()); }
int libsmm_acc_init(void) { return RESULT(take_reference()); }
int libsmm_acc_finalize(void) { return RESULT(drop_reference()); }

int libsmm_acc_is_thread_safe(void) { return has_openmp; }

/* Calls `question`. DBCSR asks about devices before init, so if need be the core is initialised
 * just for this call, which opens no device. */
static c_acc_status ask_core(c_acc_status (*question)(int *), int *value) {
  if (references) return question(value);
  pthread_mutex_lock(&lock);
  const bool is_brief = c_acc_device_count(&(int){0}) == C_ACC_ERROR_LIFECYCLE;
  c_acc_status status = is_brief ? c_acc_init() : C_ACC_SUCCESS;
  if (status == C_ACC_SUCCESS) {
    status = question(value);
    if (is_brief) c_acc_finalize();
  }
  pthread_mutex_unlock(&lock);
  return status;
}

int c_dbcsr_acc_get_ndevices(int *count) { return RESULT(ask_core(devices_count_shown, count)); }

/* NOLINTNEXTLINE(readability-non-const-parameter): it is a question for ask_core */
static c_acc_status select_device(int *device) {
  TRY(select_shown(*device));
  if (!references) early_device = *device;
  return C_ACC_SUCCESS;
}

int c_dbcsr_acc_set_active_device(int device) {
  return !references && device == early_device ? 0 : RESULT(ask_core(select_device, &device));
}

static c_acc_status read_warp_size(int *threads) {
  c_acc_device_info info = {.size = sizeof info};
  TRY(c_acc_device_query(C_ACC_SELECTED, &info));
  *threads = info.warp_threads;
  return C_ACC_SUCCESS;
}

int libsmm_acc_gpu_warp_size(void) {
  int threads = 0;
  const int result = RESULT(ask_core(read_warp_size, &threads));
  return result == 0 ? threads : result;
}

void c_dbcsr_acc_clear_errors(void) {} /* no status stays behind, except that of a lost device */

int c_dbcsr_acc_device_synchronize(void) {
  return RESULT(c_acc_device_synchronize(C_ACC_SELECTED));
}
