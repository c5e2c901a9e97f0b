import os
import shutil
import sys

import lit.formats

config.name = "ConvergentUnroll"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".cu", ".cl", ".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.project_binary_dir, "test")

path = os.pathsep.join(
    [
        os.path.join(config.project_binary_dir, "bin"),
        config.llvm_tools_dir,
        # Where conda-forge keeps FileCheck.
        os.path.join(config.llvm_tools_dir, os.pardir, "libexec", "llvm"),
        config.environment["PATH"],
    ]
)
config.environment["PATH"] = path

if config.sanitizer_runtime:
    config.available_features.add("sanitizer")
    config.environment["LD_PRELOAD"] = config.sanitizer_runtime
    # LLVM itself is not instrumented: it leaks on purpose at exit, and would not
    # undo the poisoning that its inline allocators do in our code. Both plugins
    # link the same libraries, so only definitions that differ in size are faults.
    config.environment["ASAN_OPTIONS"] = (
        "detect_leaks=0:allow_user_poisoning=0:detect_odr_violation=1"
    )

config.available_features.add(f"llvm-{config.llvm_major}")
if config.llvm_major >= 21:
    config.available_features.add("register-caps")
if config.llvm_major >= 22:
    config.available_features.add("spirv-backend")
for tool in ["ptxas", "nvcc", "spirv-val"]:
    if shutil.which(tool, path=path):
        config.available_features.add(tool)
# nvcc crashes when the sanitiser's runtime is preloaded.
if config.sanitizer_runtime:
    config.available_features.discard("nvcc")

plugin = os.path.join(config.project_binary_dir, "lib", "ConvergentUnroll.so")
inputs = os.path.join(config.test_source_root, "Inputs")
device = f"--cuda-device-only -I {inputs}"
# Tests of what the plugin plans must not depend on which ptxas is installed.
# The config files leave the check on.
unchecked = "-convergent-unroll-check-launches=false"
config.substitutions += [
    # opt with the plugin, and the verifier after every pass.
    ("%opt", f"opt -load-pass-plugin {plugin} -verify-each {unchecked}"),
    # The flags that add the plugin to clang. -fplugin lets clang 19 see options.
    (
        "%with-plugin",
        f"-fpass-plugin={plugin} -fplugin={plugin} -fverify-intermediate-code"
        f" -Xclang -mllvm -Xclang {unchecked}",
    ),
    ("%plugin", plugin),
    ("%unchecked", f"-Xclang -mllvm -Xclang {unchecked}"),
    # Without register caps, the check forbids complete unrolling that may not fit.
    (
        "%as-if-capped",
        "" if config.llvm_major >= 21 else f"-Xclang -mllvm -Xclang {unchecked}",
    ),
    # Checks each diagnostic against the file's expected-remark comments.
    (
        "%expect-remarks",
        "-S -emit-llvm -o /dev/null -Rpass=convergent-unroll -Xclang -verify",
    ),
    # Stock clang, without a toolkit.
    (
        "%cuda",
        f"clang -x cuda {device} --cuda-gpu-arch=sm_80 -nocudainc -nocudalib"
        " --cuda-feature=+ptx80 -Wno-unknown-cuda-version",
    ),
    ("%hip", f"clang -x hip {device} --offload-arch=gfx90a -nogpuinc -nogpulib"),
    ("%python", sys.executable),
    ("%build", config.project_binary_dir),
    ("%root", config.project_source_dir),
]

frontend = plugin.replace("ConvergentUnroll.so", "ConvergentUnrollFrontend.so")
if os.path.exists(frontend):
    config.available_features.add("frontend")
# The flag that adds the pragma and the attributes, without the pass plugin.
config.substitutions.append(
    ("%with-frontend", f"-fplugin={frontend} -fverify-intermediate-code")
)

# The flags of %cuda and %hip, for unroll-report.
for name, compiler in [("%nvptx-flags", "%cuda"), ("%amdgpu-flags", "%hip")]:
    flags = dict(config.substitutions)[compiler].removeprefix("clang ")
    config.substitutions.append((name, flags))
