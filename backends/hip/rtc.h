/* Maps the vendor-neutral names that gpu/compiler.c uses to hipRTC. */
#ifndef HIP_RTC_H
#define HIP_RTC_H

#include <hip/hiprtc.h>

typedef hiprtcProgram rtc_program;
typedef hiprtcResult rtc_result;

#define RTC_SUCCESS HIPRTC_SUCCESS
#define rtc_result_text hiprtcGetErrorString
#define rtc_create hiprtcCreateProgram
#define rtc_destroy hiprtcDestroyProgram
#define rtc_compile hiprtcCompileProgram
#define rtc_log_size hiprtcGetProgramLogSize
#define rtc_log hiprtcGetProgramLog
#define rtc_binary_size(program, target, bytes) hiprtcGetCodeSize(program, bytes)
#define rtc_binary(program, target, binary) hiprtcGetCode(program, binary)
#define rtc_append_signatures(program, binary, bytes) C_ACC_SUCCESS /* hipRTC shows none */

#endif
