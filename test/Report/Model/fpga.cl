// REQUIRES: frontend
// RUN: unroll-report --format=json %s > %t.json
// RUN: %fields loops estimated_initiation_interval requested_initiation_interval < %t.json \
// RUN:   | grep -v 'null, null' | FileCheck %s --check-prefix=LOOP --implicit-check-not=:
// RUN: %fields bank_groups kind ports conflict cycles < %t.json \
// RUN:   | FileCheck %s --check-prefix=BANK --implicit-check-not=:
// RUN: %fields channels channel kind blocking depth < %t.json \
// RUN:   | FileCheck %s --check-prefix=CHANNEL --implicit-check-not=:
// RUN: %fields kernels model autorun block < %t.json | FileCheck %s --check-prefix=KERNEL
// RUN: unroll-report %s | FileCheck %s --check-prefix=TEXT
// clang-format off
// A GPU's model can still be asked for.
// RUN: unroll-report --format=json --model=nvidia %s | %fields kernels model \
// RUN:   | FileCheck %s --check-prefix=GPU
// GPU: ndrange: ["nvidia"]

// A file that says nothing of FPGAs needs the option.
// RUN: unroll-report --format=json --model=fpga %S/../Compile/opencl.cl | %fields kernels model accesses \
// RUN:   | FileCheck %s --check-prefix=ASKED
// ASKED: k: ["fpga", []]
// RUN: unroll-report %S/../Compile/opencl.cl | grep "for an FPGA, add --model=fpga"

#pragma OPENCL EXTENSION cl_intel_channels : enable
channel float wide[4] __attribute__((depth(8)));
channel float narrow;

// Four values for one channel take four cycles; for four channels, one. The two
// sides of a branch do not add up.
// LOOP: channels: [4, null]
// LOOP: channels: [1, null]
// CHANNEL: channels: ["narrow", "write", true, null]
// CHANNEL-COUNT-2: channels: ["wide", "write", true, 8]
// CHANNEL: channels: ["wide", "write", false, 8]
// TEXT: remark: estimated initiation interval of 4 cycles, set by a channel
kernel void channels(global const float *restrict a, int n) {
#pragma unroll 4
  for (int i = 0; i < n; ++i)
    write_channel_intel(narrow, a[i]);
  for (int i = 0; i < n; ++i) {
#pragma unroll
    for (int j = 1; j < 4; ++j)
      write_channel_intel(wide[j], a[i]);
    if (i & 1)
      write_channel_intel(wide[0], 1);
    else
      write_channel_nb_intel(wide[0], 0);
  }
}

// The first pragma cannot be met, and the second can.
// KERNEL: sums: [null, true, null]
// LOOP: sums: [4, 1]
// LOOP: sums: [4, 4]
// CHANNEL-COUNT-2: sums: ["narrow", "read", true, null]
// CHANNEL: sums: ["wide", "write", true, 8]
// TEXT: fpga.cl:[[#@LINE+9]]:3: warning: estimated initiation interval of 4 cycles, which misses '#pragma ii 1'
// TEXT-NOT: pragma ii 4
#define SLOW (4)
__attribute__((autorun, max_global_work_dim(0))) kernel void sums(void) {
  float sum = 0;
#pragma ii 1
#pragma ivdep
Sum:
#pragma unroll 1
  for (int i = 0; i < 4096; ++i)
    sum += read_channel_intel(narrow);
  _Pragma("ii SLOW") for (int i = 0; i < 4096; ++i)
    sum += read_channel_intel(narrow);
  write_channel_intel(wide[0], sum);
}

#define GATHER(name, space, ...)                                               \
  kernel void name(global const int *restrict at, global float *restrict out,  \
                   int n) {                                                    \
    space float __attribute__((__VA_ARGS__)) t[1024];                          \
    for (int i = 0; i < n; ++i) {                                              \
      out[i] = t[at[3 * i]] + t[at[3 * i + 1]] + t[at[3 * i + 2]];             \
      t[i & 1023] = i;                                                         \
    }                                                                          \
  }

// LOOP: one_port: [3, null]
// BANK: one_port: ["load", 1, "certain", 3]
GATHER(one_port, local, numbanks(1), singlepump)
// LOOP: two_ports: [2, null]
// BANK: two_ports: ["load", 2, "certain", 2]
GATHER(two_ports, local, numbanks(1), numreadports(2), numwriteports(1))
// LOOP: pumped: [1, null]
// BANK: pumped: ["load", 3, "none", 1]
GATHER(pumped, local, numbanks(1), doublepump)
// LOOP: replicated: [1, null]
// BANK: replicated: ["load", 3, "none", 1]
GATHER(replicated, local, max_replicates(3))
// LOOP: private_memory: [3, null]
// BANK: private_memory: ["load", 1, "possible", 3]
GATHER(private_memory, private, memory("MLAB"))
// LOOP: registers: [1, null]
GATHER(registers, private, register)

// In memory, the load and the store would add six cycles.
// LOOP: histogram: [1, null]
kernel void histogram(global const uchar *restrict in, global int *out, int n) {
  int __attribute__((register)) bins[16] = {0};
  for (int i = 0; i < n; ++i)
    ++bins[in[i] & 15];
  *out = bins[n & 15];
}

// The copies of one element are one load, although the type is not aligned.
// LOOP: broadcast: [1, null]
// BANK: broadcast: ["load", 1, "none", 1]
typedef struct {
  char bytes[16];
} Packet;
kernel void broadcast(global const int *restrict at, global Packet *restrict out, int n) {
  local Packet table[64];
  table[n] = out[0];
  for (int i = 0; i < n; ++i) {
    out[4 * i] = table[at[i]];
    out[4 * i + 2] = table[at[i]];
  }
}

// Other work-items hide the sum's latency, and four neighbours are one word.
// KERNEL: ndrange: ["fpga", false, [16, 1, 1]]
// LOOP: ndrange: [1, null]
// BANK: ndrange: ["load", 1, "none", 1]
__attribute__((reqd_work_group_size(16, 1, 1), num_simd_work_items(2)))
kernel void ndrange(global float *m) {
  local float __attribute__((numbanks(1), bankwidth(16))) t[256];
  int x = get_local_id(0);
  t[x] = __fpga_reg(m[x]);
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
#pragma vendor_specific
#pragma loop_coalesce 2
#pragma unroll 4
  for (int j = 0; j < x; ++j)
    sum += t[(15 - x) * 16 + j];
  m[x] = sum;
}

// TEXT-DAG: fpga.cl:24:{{[0-9]+}}: note: 'depth' is accepted but not modelled
// TEXT-DAG: note: 'num_simd_work_items' is accepted but not modelled
// TEXT-DAG: note: '__fpga_reg' is accepted but not modelled
// TEXT-DAG: note: 'loop_coalesce' is accepted but not modelled
// TEXT-DAG: note: unknown pragma ignored
