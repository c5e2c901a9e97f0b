//===- FrontEnds.cpp - Parses files, early if it can ----------------------===//

#include "FrontEnds.h"
#include "common/Nvcc/NvccPtx.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

using tools::Job;
using SharedPtx = std::shared_ptr<const tools::PtxModule>;

FrontEnds::Key FrontEnds::getKey(const Job &J) {
  sys::fs::file_status Status;
  [[maybe_unused]] const std::error_code Ignored =
      sys::fs::status(J.File, Status);
  return {J.File,  J.Directory, J.Arch,
          J.Flags, J.Nvcc,      Status.getLastModificationTime()};
}

Expected<std::string> FrontEnds::parseNow(const Job &J) {
  const std::string Path = formatv("{0}/{1}.bc", Directory, Parses++);
  if (Error Err =
          tools::KernelCompiler(Tools, J).parse(Path, /*WithPlugin=*/true))
    return Err;
  return Path;
}

static Expected<SharedPtx> runNvccNow(const Job &J) {
  Expected<tools::PtxModule> Code = tools::compileWithNvcc(J);
  if (!Code)
    return Code.takeError();
  return std::make_shared<const tools::PtxModule>(std::move(*Code));
}

void FrontEnds::anticipate(ArrayRef<Job> Jobs) {
  for (const Job &J : Jobs)
    if (J.Source != tools::Language::IR)
      Cores.addToBacklog([this, J] {
        Bitcodes.get(getKey(J), [&] {
          return expectedToOptional(parseNow(J)).value_or("");
        });
      });
  // Most files of a large project turn out to have no kernel that matters.
  if (2 * Jobs.size() < Cores.size())
    for (const Job &J : Jobs)
      anticipateNvcc(J);
}

void FrontEnds::anticipateNvcc(const Job &J) {
  if (!J.Nvcc.empty())
    Cores.addToBacklog([this, J] {
      // Waiting for another thread would waste a core.
      if (const Key K = getKey(J); !NvccCodes.has(K))
        NvccCodes.get(K, [&] {
          return expectedToOptional(runNvccNow(J)).value_or(nullptr);
        });
    });
}

Expected<std::string> FrontEnds::parse(const Job &J) {
  const std::string &Early = Bitcodes.get(getKey(J), [] { return ""; });
  return Early.empty() ? parseNow(J) : Early;
}

Expected<SharedPtx> FrontEnds::runNvcc(const Job &J) {
  const SharedPtx &Early = NvccCodes.get(getKey(J), [] { return nullptr; });
  return Early ? Early : runNvccNow(J);
}
