/* Maps the vendor-neutral names that backends/gpu uses to CUDA's driver API. */
#ifndef CUDA_VENDOR_H
#define CUDA_VENDOR_H

#include <cuda.h>

typedef CUresult gpu_result;
typedef CUstream gpu_stream;
typedef CUevent gpu_event;
typedef CUdeviceptr gpu_address;
typedef CUDA_MEMCPY3D gpu_box;
typedef CUmodule gpu_module;
typedef CUfunction gpu_function;
typedef CUgraph gpu_graph;
typedef CUgraphExec gpu_executable;

#define GPU_SUCCESS CUDA_SUCCESS
#define GPU_ERROR_UNBOUND CUDA_ERROR_INVALID_CONTEXT
#define GPU_ERROR_NOT_READY CUDA_ERROR_NOT_READY
#define GPU_ERROR_NOT_FOUND CUDA_ERROR_NOT_FOUND
#define GPU_STREAM_NON_BLOCKING CU_STREAM_NON_BLOCKING
#define GPU_EVENT_UNTIMED CU_EVENT_DISABLE_TIMING
#define GPU_PINNED_FOR_ALL_DEVICES CU_MEMHOSTALLOC_PORTABLE
#define GPU_PIN_FOR_ALL_DEVICES CU_MEMHOSTREGISTER_PORTABLE
#define GPU_CAPTURE_RELAXED CU_STREAM_CAPTURE_MODE_RELAXED
#define GPU_RECORDS_PENDING_EVENTS 1
#define GPU_CAPTURES_LAUNCHES 1

#define gpu_stream_priorities cuCtxGetStreamPriorityRange
#define gpu_stream_create cuStreamCreateWithPriority
#define gpu_stream_destroy cuStreamDestroy
#define gpu_stream_synchronize cuStreamSynchronize
#define gpu_stream_wait cuStreamWaitEvent
#define gpu_stream_add_callback cuStreamAddCallback

#define gpu_event_create cuEventCreate
#define gpu_event_destroy cuEventDestroy
#define gpu_event_record cuEventRecord
#define gpu_event_query cuEventQuery
#define gpu_event_synchronize cuEventSynchronize
#define gpu_event_elapsed cuEventElapsedTime

#define gpu_memory_is_fine_grained NULL /* CUDA's atomics work on all its memory */
#define gpu_memory_info cuMemGetInfo
#define gpu_allocate cuMemAlloc
#define gpu_free cuMemFree
#define gpu_pinned_allocate cuMemHostAlloc
#define gpu_pinned_free cuMemFreeHost
#define gpu_pin cuMemHostRegister
#define gpu_unpin cuMemHostUnregister
#define gpu_copy_to_device cuMemcpyHtoDAsync
#define gpu_copy_to_host cuMemcpyDtoHAsync
#define gpu_copy_on_device cuMemcpyDtoDAsync
#define gpu_copy_box cuMemcpy3DAsync
#define gpu_fill cuMemsetD8Async

#define gpu_module_load cuModuleLoadData
#define gpu_module_unload cuModuleUnload
#define gpu_module_function cuModuleGetFunction

#define gpu_capture_begin cuStreamBeginCapture
#define gpu_capture_end cuStreamEndCapture
#define gpu_graph_instantiate cuGraphInstantiateWithFlags
#define gpu_graph_destroy cuGraphDestroy
#define gpu_executable_launch cuGraphLaunch
#define gpu_executable_destroy cuGraphExecDestroy

#endif
