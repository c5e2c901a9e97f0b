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
