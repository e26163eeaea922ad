/* Maps the vendor-neutral names that backends/gpu uses to HIP. */
#ifndef HIP_VENDOR_H
#define HIP_VENDOR_H

#include <hip/hip_runtime_api.h>

typedef hipError_t gpu_result;
typedef hipStream_t gpu_stream;
typedef hipEvent_t gpu_event;
typedef hipDeviceptr_t gpu_address;
typedef struct hipMemcpy3DParms gpu_box;
typedef hipModule_t gpu_module;
typedef hipFunction_t gpu_function;

#define GPU_SUCCESS hipSuccess
#define GPU_ERROR_UNBOUND hipErrorInvalidDevice
#define GPU_ERROR_NOT_READY hipErrorNotReady
#define GPU_ERROR_NOT_FOUND hipErrorNotFound
#define GPU_STREAM_NON_BLOCKING hipStreamNonBlocking
#define GPU_EVENT_UNTIMED hipEventDisableTiming
#define GPU_PINNED_FOR_ALL_DEVICES hipHostMallocPortable
#define GPU_PIN_FOR_ALL_DEVICES hipHostRegisterPortable
#define GPU_RECORDS_PENDING_EVENTS 0

#define gpu_stream_priorities hipDeviceGetStreamPriorityRange
#define gpu_stream_create hipStreamCreateWithPriority
#define gpu_stream_destroy hipStreamDestroy
#define gpu_stream_synchronize hipStreamSynchronize
#define gpu_stream_wait hipStreamWaitEvent
#define gpu_stream_add_callback hipStreamAddCallback

#define gpu_event_create hipEventCreateWithFlags
#define gpu_event_destroy hipEventDestroy
#define gpu_event_record hipEventRecord
#define gpu_event_query hipEventQuery
#define gpu_event_synchronize hipEventSynchronize
#define gpu_event_elapsed hipEventElapsedTime

int gpu_memory_is_fine_grained(int device, const void *pointer);
#define gpu_memory_info hipMemGetInfo
#define gpu_allocate(address, bytes) hipMalloc((void **)(address), bytes)
#define gpu_free(address) hipFree((void *)(address))
#define gpu_pinned_allocate hipHostMalloc
#define gpu_pinned_free hipHostFree
#define gpu_pin hipHostRegister
#define gpu_unpin hipHostUnregister
#define gpu_copy_to_device hipMemcpyHtoDAsync
#define gpu_copy_to_host hipMemcpyDtoHAsync
#define gpu_copy_on_device hipMemcpyDtoDAsync
#define gpu_copy_box hipMemcpy3DAsync
#define gpu_fill(address, ...) hipMemsetAsync((void *)(address), __VA_ARGS__)

#define gpu_module_load hipModuleLoadData
#define gpu_module_unload hipModuleUnload
#define gpu_module_function hipModuleGetFunction

/* Not all releases give graphs a HIP name on NVIDIA's platform, where they are CUDA's anyway. */
#ifdef __HIP_PLATFORM_NVIDIA__
#  define GPU_CAPTURES_LAUNCHES 1
typedef cudaGraph_t gpu_graph;
typedef cudaGraphExec_t gpu_executable;
#  define GPU_CAPTURE_RELAXED cudaStreamCaptureModeRelaxed
#  define gpu_capture_begin(...) hipCUDAErrorTohipError(cudaStreamBeginCapture(__VA_ARGS__))
#  define gpu_capture_end(...) hipCUDAErrorTohipError(cudaStreamEndCapture(__VA_ARGS__))
#  define gpu_graph_instantiate(...)                                                               \
    hipCUDAErrorTohipError(cudaGraphInstantiateWithFlags(__VA_ARGS__))
#  define gpu_graph_destroy(...) hipCUDAErrorTohipError(cudaGraphDestroy(__VA_ARGS__))
#  define gpu_executable_launch(...) hipCUDAErrorTohipError(cudaGraphLaunch(__VA_ARGS__))
#  define gpu_executable_destroy(...) hipCUDAErrorTohipError(cudaGraphExecDestroy(__VA_ARGS__))
#else
/* ROCm 5.2 runs a module's kernel at once, although its stream is in capture. 5.6 captures it. */
#  define GPU_CAPTURES_LAUNCHES (HIP_VERSION >= 50600000)
typedef hipGraph_t gpu_graph;
typedef hipGraphExec_t gpu_executable;
#  define GPU_CAPTURE_RELAXED hipStreamCaptureModeRelaxed
#  define gpu_capture_begin hipStreamBeginCapture
#  define gpu_capture_end hipStreamEndCapture
#  define gpu_graph_instantiate hipGraphInstantiateWithFlags
#  define gpu_graph_destroy hipGraphDestroy
#  define gpu_executable_launch hipGraphLaunch
#  define gpu_executable_destroy hipGraphExecDestroy
#endif

#endif
