/* Bulk copies by the Tensor Memory Accelerator of sm_90, and the barriers that they complete on.
 *
 * An mbarrier counts arrivals and the bytes of copies. When all that it expects have come, its
 * phase ends and the next begins. A wait names the phase by its parity. A new barrier behaves as if
 * a phase of parity 1 had just ended. */
#ifndef BSM_KERNELS_TMA_H
#define BSM_KERNELS_TMA_H

typedef c_acc_uint64 mbarrier;

/* A prelude that emulates these instructions defines the functions itself. */
#ifndef C_ACC_EMULATED_TMA

C_ACC_FUNCTION unsigned shared_address(C_ACC_LOCAL const void *pointer) {
#  ifdef __CUDA_ARCH__
  return (unsigned)__cvta_generic_to_shared(pointer);
#  else
  return (unsigned)(c_acc_uint64)pointer; /* in OpenCL, it is in that address space already */
#  endif
}

/* A group's barrier must follow before other threads use it. */
C_ACC_FUNCTION void mbarrier_init(C_ACC_LOCAL mbarrier *at, int arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(at)), "r"(arrivals)
               : "memory");
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

C_ACC_FUNCTION void mbarrier_arrive(C_ACC_LOCAL mbarrier *at) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(at)) : "memory");
}

C_ACC_FUNCTION void mbarrier_arrive_expecting(C_ACC_LOCAL mbarrier *at, unsigned bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(at)),
               "r"(bytes)
               : "memory");
}

C_ACC_FUNCTION void mbarrier_wait(C_ACC_LOCAL mbarrier *at, unsigned parity) {
  unsigned has_ended;
  do {
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
                 "  selp.u32 %0, 1, 0, p; }"
                 : "=r"(has_ended)
                 : "r"(shared_address(at)), "r"(parity)
                 : "memory");
  } while (!has_ended);
}

/* Both addresses and the size are multiples of 16 bytes. */
C_ACC_FUNCTION void bulk_copy(C_ACC_LOCAL void *to, C_ACC_GLOBAL const void *from, unsigned bytes,
                              C_ACC_LOCAL mbarrier *done) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
               "[%0], [%1], %2, [%3];" ::"r"(shared_address(to)),
               "l"(from), "r"(bytes), "r"(shared_address(done))
               : "memory");
}

/* A barrier for some whole warps of the group, which together have so many threads. */
C_ACC_FUNCTION void partial_barrier(int threads) {
  asm volatile("bar.sync 1, %0;" ::"r"(threads) : "memory");
}

#endif
#endif
