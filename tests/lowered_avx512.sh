#!/usr/bin/env bash
# Runs the runtime's tests on the AVX-512 kernels where the CPU has only AVX2, since qemu cannot emulate them.
# clang turns their intrinsics into plain vector operations, which it can then compile for AVX2. That checks the
# kernels' logic, but not the code that a compiler makes of them for AVX-512.
#   tests/lowered_avx512.sh BUILD_DIRECTORY, after building runtime_tests there
set -euo pipefail
build=$1
out=$build/lowered_avx512
if ! grep -qw avx2 /proc/cpuinfo || grep -qw avx512vl /proc/cpuinfo; then
  echo "Skipped: this is for a CPU with AVX2 and without AVX-512."
  exit 0
fi

mkdir -p "$out"
flags=(-std=c++17 -O2 -fPIC -ffp-contract=off -DSAPWOOD_X86_KERNELS -Iruntime/include -Iruntime/src)
for part in kernels predict; do
  clang++ "${flags[@]}" -mbmi -mbmi2 -mpopcnt -mavx512{f,cd,dq,bw,vl} -S -emit-llvm "runtime/src/$part/avx512.cpp" -o - |
    sed -E 's/\+(avx512[a-z]+|evex512)/+avx2/g
            /@llvm.x86.avx512.max.p[sd].512/ { s/x86.avx512.max.ps.512/maxnum.v16f32/; s/x86.avx512.max.pd.512/maxnum.v8f64/
                                               s/, i32 (4|immarg)\)/)/ }' >"$out/$part.ll"
  if grep '^declare.*llvm.x86.avx512' "$out/$part.ll"; then
    echo "Skipped: this clang or xsimd keeps the AVX-512 operations above."
    exit 0
  fi
  clang++ -O1 -fPIC -c "$out/$part.ll" -o "$out/$part.o"
done
clang++ "${flags[@]}" '-D__builtin_cpu_supports(feature)=true' -c runtime/src/kernel.cpp -o "$out/kernel.o"

# These objects come before the library, and so stand in for its own.
mapfile -t tests < <(find "$build"/tests/CMakeFiles/{runtime_tests,sapwood_test_main}.dir -name '*.o')
c++ "$out"/*.o "${tests[@]}" "$build/runtime/libsapwood_runtime.a" -o "$out/runtime_tests"
"$out/runtime_tests" | tee "$out/log"
! grep -q 'skipped kernel: avx512' "$out/log"
