/* Maps the vendor-neutral names that gpu/compiler.c uses to NVRTC. */
#ifndef CUDA_RTC_H
#define CUDA_RTC_H

#include "signature.h"

#include <nvrtc.h>

typedef nvrtcProgram rtc_program;
typedef nvrtcResult rtc_result;

#define RTC_SUCCESS NVRTC_SUCCESS
#define rtc_result_text nvrtcGetErrorString
#define rtc_create nvrtcCreateProgram
#define rtc_destroy nvrtcDestroyProgram
#define rtc_compile nvrtcCompileProgram
#define rtc_log_size nvrtcGetProgramLogSize
#define rtc_log nvrtcGetProgramLog
#define rtc_binary_size(program, target, bytes)                                                    \
  ((target)->is_virtual ? nvrtcGetPTXSize : nvrtcGetCUBINSize)(program, bytes)
#define rtc_binary(program, target, binary)                                                        \
  ((target)->is_virtual ? nvrtcGetPTX : nvrtcGetCUBIN)(program, binary)
#define rtc_append_signatures signature_append_all

#endif
