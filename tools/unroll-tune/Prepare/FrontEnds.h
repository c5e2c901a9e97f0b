//===- FrontEnds.h - Parses files, early if it can --------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_FRONTENDS_H
#define CONVERGENTUNROLL_UNROLL_TUNE_PREPARE_FRONTENDS_H

#include "Measure/Memo.h"
#include "Measure/Workers.h"
#include "common/Clang/KernelCompiler.h"
#include "common/Ptx/PtxModule.h"
#include "llvm/Support/Chrono.h"

namespace convergent_unroll::tune {

/// The slow work on whole files: clang's parse, and nvcc's compile to PTX. It
/// does not depend on which kernels matter, so it can begin before the profile
/// is known.
class FrontEnds {
public:
  FrontEnds(const tools::Toolchain &Tools, Workers &Cores)
      : Tools(Tools), Cores(Cores) {}
  ~FrontEnds() { Cores.abandon(); }

  /// Has spare cores begin on \p Jobs.
  void anticipate(llvm::ArrayRef<tools::Job> Jobs);
  void anticipateNvcc(const tools::Job &J);

  /// Gives the path of the bitcode. Any thread may call these two.
  llvm::Expected<std::string> parse(const tools::Job &J);
  llvm::Expected<std::shared_ptr<const tools::PtxModule>>
  runNvcc(const tools::Job &J);

private:
  /// The program may run on another card than was expected, and may write its
  /// own source, so the flags and the file's time are part of this.
  using Key =
      std::tuple<std::string, std::string, std::string, tools::Arguments,
                 tools::Arguments, llvm::sys::TimePoint<>>;
  static Key getKey(const tools::Job &J);
  llvm::Expected<std::string> parseNow(const tools::Job &J);

  const tools::Toolchain &Tools;
  Workers &Cores;
  tools::Scratch Files;
  std::string Directory = Files.createDirectory();
  std::atomic<unsigned> Parses = 0;
  /// What was made early. A failure leaves nothing here and is tried again,
  /// since the program may yet write a header that was missing.
  Memo<Key, std::string> Bitcodes;
  Memo<Key, std::shared_ptr<const tools::PtxModule>> NvccCodes;
};

} // namespace convergent_unroll::tune

#endif
