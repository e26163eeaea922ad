#include "error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Room for the first screens of a compiler's log. */
enum { MESSAGE_BYTES = 8192 };

static _Thread_local const char *current_call = "c_acc";
static _Thread_local char message[MESSAGE_BYTES];
static _Thread_local size_t cause_start;

C_ACC_PRINTF(2, 0) static void set_message(const char *call, const char *format, va_list values) {
  char text[MESSAGE_BYTES]; /* the values may point into `message` */
  const size_t start = call ? (size_t)snprintf(text, sizeof text, "%s: ", call) : 0;
  vsnprintf(text + start, sizeof text - start, format, values);
  memcpy(message, text, strlen(text) + 1);
  cause_start = start;
}

void error_name_call(const char *call) { current_call = call; }

const char *error_call(void) { return current_call; }

c_acc_status error_fail(c_acc_status status, const char *format, ...) {
  va_list values;
  va_start(values, format);
  set_message(current_call, format, values);
  va_end(values);
  return status;
}

const char *error_cause(void) { return message + cause_start; }

const char *c_acc_error_message(void) { return message; }

c_acc_status c_acc_error_set(c_acc_status status, const char *format, ...) {
  va_list values;
  va_start(values, format);
  set_message(NULL, format ? format : "no cause was given", values);
  va_end(values);
  return status;
}
