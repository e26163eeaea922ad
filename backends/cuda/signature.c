#include "signature.h"

#include "../plugin.h"

#include <stdlib.h>
#include <string.h>

#define ENTRY ".entry "
#define PARAMETER ".param "

/* Cuts the PTX down to its ".entry NAME(...)" declarations, and returns their total length. */
static size_t keep_declarations(char *ptx) {
  char *kept = ptx;
  for (char *at = strstr(ptx, ENTRY); at; at = strstr(at, ENTRY)) {
    const char *end = strchr(at, ')');
    if (!end) break;
    const size_t length = (size_t)(end + 1 - at);
    memmove(kept, at, length);
    kept += length;
    at += length;
  }
  *kept = '\0';
  return (size_t)(kept - ptx);
}

/* A zero byte stands before the declarations, and one after them. */
c_acc_status signature_append_all(nvrtcProgram program, void **binary, size_t *bytes) {
  size_t ptx_bytes = 0;
  nvrtcGetPTXSize(program, &ptx_bytes);
  char *ptx = calloc(ptx_bytes + 1, 1);
  if (!ptx) return FAIL_NO_HOST_MEMORY();
  nvrtcGetPTX(program, ptx);
  const size_t length = keep_declarations(ptx);
  char *longer = realloc(*binary, *bytes + length + 2);
  if (longer) {
    longer[*bytes] = '\0';
    memcpy(longer + *bytes + 1, ptx, length + 1);
    *binary = longer;
    *bytes += length + 2;
  }
  free(ptx);
  return longer ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
}

/* Returns the start of the entry's parameter list, or NULL if it is not declared. */
static const char *find_parameters(const char *binary, size_t bytes, const char *entry) {
  if (bytes == 0 || binary[bytes - 1]) return NULL;
  const char *at = memrchr(binary, '\0', bytes - 1);
  const size_t length = strlen(entry);
  while (at && (at = strstr(at + 1, ENTRY))) {
    const char *name = at + strlen(ENTRY);
    if (strncmp(name, entry, length) == 0 && name[length] == '(') return name + length + 1;
  }
  return NULL;
}

/* Returns the size of a parameter such as ".param .u64 .ptr .align 1 NAME" or ".param .align 8 .b8
 * NAME[24]". */
static size_t bytes_of(const char *parameter) {
  size_t bits = 0, count = 1;
  for (const char *at = parameter; !strchr(",)", *at); ++at) {
    if (!bits && at[0] == '.' && at[1] && strchr("bsuf", at[1])) bits = strtoul(at + 2, NULL, 10);
    if (at[0] == '[') count = strtoul(at + 1, NULL, 10);
  }
  return bits / 8 * count;
}

int signature_read(const void *binary, size_t bytes, const char *entry,
                   size_t parameter_bytes[C_ACC_MAX_ARGUMENTS]) {
  const char *at = find_parameters(binary, bytes, entry);
  if (!at) return -1;
  const char *end = strchrnul(at, ')');
  int count = 0;
  for (; (at = strstr(at, PARAMETER)) && at < end; ++at, ++count)
    if (count < C_ACC_MAX_ARGUMENTS) parameter_bytes[count] = bytes_of(at);
  return count;
}
