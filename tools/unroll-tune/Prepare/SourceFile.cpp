//===- SourceFile.cpp - The slow work on a whole file ---------------------===//

#include "SourceFile.h"
#include "common/Clang/KernelCompiler.h"
#include "common/Nvcc/NvccPtx.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

Expected<std::string> SourceFile::parse() {
  if (J.Source == tools::Language::IR)
    return J.File;
  std::call_once(Parsing, [&] {
    Bitcode = Files.create("bc");
    HeaderList = Files.create("txt");
    tools::KernelCompiler Clang(Tools, J);
    for (const char *Flag :
         {"-sys-header-deps", "-header-include-file", HeaderList.c_str()})
      append_range(Clang.J.Flags, tools::Arguments{"-Xclang", Flag});
    if (Error Err = Clang.parse(Bitcode, /*WithPlugin=*/true))
      ParseProblem = toString(std::move(Err));
  });
  if (ParseProblem)
    return createStringError(*ParseProblem);
  return Bitcode;
}

Expected<const tools::PtxModule &> SourceFile::runNvcc() {
  std::call_once(Compiling, [&] {
    if (Error Err = tools::compileWithNvcc(J).moveInto(NvccCode))
      NvccProblem = toString(std::move(Err));
  });
  if (!NvccCode)
    return createStringError(NvccProblem);
  return *NvccCode;
}

bool SourceFile::isUpToDate() {
  if (errorToBool(parse().takeError()) ||
      tools::hasChangedSince(J.File, Opened))
    return false;
  const auto Headers = MemoryBuffer::getFile(HeaderList);
  return Headers &&
         none_of(split((*Headers)->getBuffer(), '\n'), [&](StringRef Path) {
           return tools::hasChangedSince(
               tools::getAbsolutePath(J.Directory, Path), Opened);
         });
}

void SourceFiles::anticipateNvcc(SourceFile &Source) {
  if (!Source.J.Nvcc.empty() && QueuedForNvcc.insert(&Source).second)
    Cores.addToBacklog(
        [&Source] { consumeError(Source.runNvcc().takeError()); });
}

void SourceFiles::anticipate(ArrayRef<tools::Job> Jobs) {
  const sys::TimePoint<> Now = tools::getFileTimeNow();
  for (const tools::Job &J : Jobs)
    Cores.addToBacklog([&Source = Early.emplace_back(Tools, J, Now)] {
      consumeError(Source.parse().takeError());
    });
  // Most files of a large project turn out to have no kernel that matters.
  if (2 * Jobs.size() < Cores.size())
    for (SourceFile &Source : Early)
      anticipateNvcc(Source);
}

SourceFile &SourceFiles::open(const tools::Job &J) {
  for (SourceFile &Source : Early)
    if (Source.J == J && Source.isUpToDate())
      return Source;
  const std::scoped_lock Lock(Mutex);
  return Late.emplace_back(Tools, J, std::chrono::system_clock::now());
}
