// What generated kernels need of CUDA, HIP and OpenCL, without a toolkit.

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef struct {
  i32 v[4];
} Record;

#define NOINLINE __attribute__((noinline))

#ifdef __OPENCL_C_VERSION__
#define KERNEL kernel
#define DEVICE static
#define GLOBAL global
#define SHARED local
#define SHARED_SPACE local
#define SHAPE(x, y) __attribute__((reqd_work_group_size(x, y, 1)))
#else
#define KERNEL extern "C" __attribute__((global))
#define DEVICE static __attribute__((device))
#define GLOBAL
#define SHARED_SPACE
#define SHARED __attribute__((shared))
#define SHAPE(x, y) __attribute__((launch_bounds((x) * (y))))
#endif

// Each field is named after its offset.
typedef struct {
  GLOBAL const u32 *at0;
  i32 at8;
  i16 at12;
  u8 at14;
  i8 at15;
  i64 at16;
} Fields;

DEVICE bool always(void) { return true; }

// Coordinates and barriers.
#if defined(__OPENCL_C_VERSION__)
#define TID ((i32)get_local_id(0))
#define TID_Y ((i32)get_local_id(1))
#define BLOCK ((i32)get_group_id(0))
#define BLOCK_SIZE ((i32)get_local_size(0))
#define GRID_SIZE ((i32)get_num_groups(0))
#define BLOCK_SIZE_Y ((i32)get_local_size(1))
#define BLOCK_SIZE_Z ((i32)get_local_size(2))
#define GRID_SIZE_Y ((i32)get_num_groups(1))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#elif defined(__AMDGCN__)
#define TID ((i32)__builtin_amdgcn_workitem_id_x())
#define TID_Y ((i32)__builtin_amdgcn_workitem_id_y())
#define BLOCK ((i32)__builtin_amdgcn_workgroup_id_x())
#define BLOCK_SIZE ((i32)__builtin_amdgcn_workgroup_size_x())
#define GRID_SIZE ((i32)__builtin_amdgcn_grid_size_x() / BLOCK_SIZE)
#define BLOCK_SIZE_Y ((i32)__builtin_amdgcn_workgroup_size_y())
#define BLOCK_SIZE_Z ((i32)__builtin_amdgcn_workgroup_size_z())
#define GRID_SIZE_Y ((i32)__builtin_amdgcn_grid_size_y() / BLOCK_SIZE_Y)
#define BARRIER() FENCED("workgroup", __builtin_amdgcn_s_barrier())
#else
#define TID __nvvm_read_ptx_sreg_tid_x()
#define TID_Y __nvvm_read_ptx_sreg_tid_y()
#define BLOCK __nvvm_read_ptx_sreg_ctaid_x()
#define BLOCK_SIZE __nvvm_read_ptx_sreg_ntid_x()
#define GRID_SIZE __nvvm_read_ptx_sreg_nctaid_x()
#define BLOCK_SIZE_Y __nvvm_read_ptx_sreg_ntid_y()
#define BLOCK_SIZE_Z __nvvm_read_ptx_sreg_ntid_z()
#define GRID_SIZE_Y __nvvm_read_ptx_sreg_nctaid_y()
#define BARRIER() __syncthreads()
#endif

// Operations on lanes. Only NVPTX has masks; the others use the active lanes.
#if defined(__AMDGCN__)
#define FENCED(scope, barrier)                                                 \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, scope), barrier,                   \
   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, scope))
#define LANE __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0))
#ifdef WAVE32
#define BALLOT(p) __builtin_amdgcn_ballot_w32(p)
#else
#define BALLOT(p) __builtin_amdgcn_ballot_w64(p)
#endif
#define COUNT(mask, p) __builtin_popcountl(BALLOT(p))
#define SHUFFLE(mask, v, lane)                                                 \
  (u32) __builtin_amdgcn_ds_bpermute((lane) << 2, v)
#define FIRST(mask, v) (u32) __builtin_amdgcn_readfirstlane(v)
#define WARP_BARRIER(mask) FENCED("wavefront", __builtin_amdgcn_wave_barrier())
#define ACTIVE() COUNT(0, 1)
#elif defined(__OPENCL_C_VERSION__)
#define LANE get_sub_group_local_id()
#define COUNT(mask, p) sub_group_non_uniform_reduce_add((u32)(p))
#define SHUFFLE(mask, v, lane) sub_group_shuffle((u32)(v), lane)
#define FIRST(mask, v) sub_group_non_uniform_reduce_add((u32)(v))
#define WARP_BARRIER(mask)                                                     \
  sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define ACTIVE() COUNT(0, 1)
#else
#define LANE __nvvm_read_ptx_sreg_laneid()
#define COUNT(mask, p) __builtin_popcount(__nvvm_vote_ballot_sync(mask, p))
#define SHUFFLE(mask, v, lane) (u32) __nvvm_shfl_sync_idx_i32(mask, v, lane, 31)
#define FIRST(mask, v)                                                         \
  SHUFFLE(mask, v, __builtin_ctz(__nvvm_vote_ballot_sync(mask, 1)))
#define WARP_BARRIER(mask) __nvvm_bar_warp_sync(mask)
#define ACTIVE() __nvvm_activemask()
#endif

// Cache hints, as clang's and CUDA's headers write them. Other targets get what
// comes closest.
typedef u32 Pair __attribute__((ext_vector_type(2)));
#if defined(__NVPTX__)
#define LOAD(name, qualifier, opcode, ...)                                     \
  DEVICE u32 name(const u32 *p) {                                              \
    u32 v;                                                                     \
    __asm__ qualifier(opcode " %0, [%1];" : "=r"(v) : "l"(p) : __VA_ARGS__);   \
    return v;                                                                  \
  }
#define STORE(name, opcode, ...)                                               \
  DEVICE void name(u32 *p, u32 v) {                                            \
    __asm__(opcode " [%0], %1;" ::"l"(p), "r"(v) : __VA_ARGS__);               \
  }
LOAD(load_unordered, , "ld.global.cg.u32", )
LOAD(load_streaming, volatile, "ld.global.cs.u32", )
LOAD(load_read_only, volatile, "ld.global.nc.u32", )
LOAD(load_last_use, , "ld.global.lu.u32", "memory")
LOAD(load_acquire, volatile, "ld.acquire.cta.u32", "memory")
STORE(store_through, "st.global.wt.u32", )
STORE(store_streaming, "st.global.cs.u32", "memory")
STORE(store_volatile, "st.volatile.u32", )
STORE(store_release, "st.release.cta.u32", "memory")
#define load_ldg __nvvm_ldg_ui
DEVICE Pair load_pair(const u32 *p) {
  u32 x, y;
  __asm__ volatile("ld.global.cs.v2.u32 {%0,%1}, [%2];"
                   : "=r"(x), "=r"(y)
                   : "l"(p));
  return (Pair){x, y};
}
DEVICE void store_pair(u32 *p, Pair v) {
  __asm__("st.global.cg.v2.u32 [%0], {%1,%2};" ::"l"(p), "r"(v.x), "r"(v.y)
          : "memory");
}
#else
#define load_unordered(p) (*(p))
#define load_streaming __builtin_nontemporal_load
#define load_read_only load_unordered
#define load_last_use load_unordered
#define load_ldg load_unordered
#define store_through(p, v) (*(p) = (v))
#define store_streaming(p, v) __builtin_nontemporal_store((u32)(v), p)
#ifdef __OPENCL_C_VERSION__
#define load_pair(p) vload2(0, p)
#define store_pair(p, v) vstore2(v, 0, p)
#else
#define load_pair(p) ((Pair){(p)[0], (p)[1]})
#define store_pair(p, v) ((p)[0] = (v).x, (p)[1] = (v).y)
#endif
#endif

#ifndef __OPENCL_C_VERSION__
// Three names for a launch's dynamic shared memory.
extern SHARED u32 dynamic_a[], dynamic_b[];
extern SHARED __attribute__((aligned(16))) char dynamic_c[];

template <class Body> DEVICE void invoke(const Body &body) { body(); }

#define MEMBER __attribute__((device))
struct Tally {
  u32 *count;
  MEMBER ~Tally() { *count += 5; }
};

// A range, and its own iterator, that counts as any other loop's header does.
template <class Test, class Advance> struct Steps {
  Test test;
  Advance advance;
  MEMBER Steps begin() const { return *this; }
  MEMBER Steps end() const { return *this; }
  MEMBER bool operator!=(const Steps &) const { return test(); }
  MEMBER void operator++() const { advance(); }
  MEMBER u32 operator*() const { return 0; }
};
template <class Test, class Advance>
DEVICE Steps<Test, Advance> steps(const Test &test, const Advance &advance) {
  return {test, advance};
}

// For kernels that only the back ends see.
typedef float Quad __attribute__((ext_vector_type(4)));
DEVICE void wait_for_grid(u32 *arrived) {
  BARRIER();
  if (TID == 0) {
    __atomic_fetch_add(arrived, 1, __ATOMIC_RELAXED);
    while (*(volatile u32 *)arrived < GRID_SIZE) {
    }
  }
  BARRIER();
}
#endif

#ifdef __NVPTX__
extern "C" MEMBER void __assertfail(const char *, const char *, u32,
                                    const char *, u64);
extern "C" MEMBER i32 vprintf(const char *, const char *);
#define ASSERT(p) ((p) ? (void)0 : __assertfail(#p, "", __LINE__, "", 1))
#define PRINT(n) vprintf("%d", (const char *)&(n))
#endif

#if defined(__NVPTX__) && __CUDA_ARCH__ >= 900
#define IN_SHARED(gate) ((__attribute__((address_space(3))) i64 *)(gate))
#define MBARRIER_INIT(gate, n) __nvvm_mbarrier_init_shared(IN_SHARED(gate), n)
#define MBARRIER_ARRIVE(gate) __nvvm_mbarrier_arrive_shared(IN_SHARED(gate))
DEVICE void arrive_and_wait(u64 *gate) {
  const i64 phase = MBARRIER_ARRIVE(gate);
  while (!__nvvm_mbarrier_test_wait_shared(IN_SHARED(gate), phase)) {
  }
}
DEVICE void arrive_in_assembly(u64 *gate) {
  __asm__ volatile("mbarrier.arrive.b64 _, [%0];" ::"l"(gate) : "memory");
}
DEVICE void wait_in_assembly(u64 *gate, u32 parity) {
  __asm__ volatile("{ .reg .pred p; again: "
                   "mbarrier.try_wait.parity.b64 p, [%0], %1; "
                   "@!p bra again; }" ::"l"(gate),
                   "r"(parity)
                   : "memory");
}
DEVICE void wait_for_parity(u64 *gate, u32 parity) {
  for (u32 over = 0; !over;)
    __asm__ volatile("{ .reg .pred p; "
                     "mbarrier.test_wait.parity.b64 p, [%1], %2; "
                     "selp.b32 %0, 1, 0, p; }"
                     : "=r"(over)
                     : "l"(gate), "r"(parity)
                     : "memory");
}
#endif
