// RUN: unroll-report -v --model=fpga %s -- -cl-std=clc++ -DNAME=lines | FileCheck %s --check-prefix=COVERED
// COVERED: interval of 1 cycle

// The report does not ask for a pragma that is there.
// RUN: unroll-report -v --model=fpga %s -- -cl-std=clc++ -DNAME=out | FileCheck %s --implicit-check-not="put '#pragma ivdep'"
// CHECK: the loop's ivdep does not cover these accesses

kernel __attribute__((max_global_work_dim(0))) void
delay(global const int *__restrict in, global int *__restrict out, int n) {
  local int lines[1024];
#pragma ivdep array(NAME)
  for (int i = 0; i < n; ++i)
    [&] {
      int old = lines[in[i]];
      lines[in[i]] = old * old + i;
      out[i] = old;
    }();
}
