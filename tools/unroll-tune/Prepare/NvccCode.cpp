//===- NvccCode.cpp - nvcc's code for a kernel ----------------------------===//

#include "NvccCode.h"
#include "common/Ptx/KernelPtx.h"
#include "common/Splice/Splice.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;
using namespace convergent_unroll::tune;

/// The PTX of nvcc's counterpart of \p K in \p Whole, alone and with clang's
/// names for the kernel and its variables.
static Expected<std::string> extractNvccCode(const PtxModule &Whole,
                                             const PreparedKernel &K) {
  SymbolIndex Kernels, Variables;
  for (const PtxItem &Item : Whole.getItems())
    if (Whole.find(Item.Name) == &Item && Item.What != PtxItem::Function)
      (Item.What == PtxItem::Kernel ? Kernels : Variables).add(Item.Name);
  const PtxItem *Theirs = Whole.find(Kernels.find(K.Symbol));
  if (!Theirs || Theirs->What != PtxItem::Kernel)
    return createStringError("its name cannot be matched with one of nvcc's");

  StringMap<std::string> NewNames = {{Theirs->Name, K.Symbol}};
  // Our code may use a variable that nvcc's has optimised away.
  std::vector<const PtxItem *> Shared;
  for (const std::string &Name : K.Variables)
    if (const StringRef Own = Variables.find(Name); !Own.empty()) {
      NewNames[Own] = Name;
      Shared.push_back(Whole.find(Own));
    }
  return renamePtx(isolateKernel(Whole, *Theirs, Shared), [&](StringRef Name) {
    return NewNames.contains(Name) ? NewNames[Name] : Name.str();
  });
}

Error tune::storeNvccCode(const Prepared &Folder, PreparedKernel &K,
                          const PtxModule &Whole) {
  Expected<std::string> Code = extractNvccCode(Whole, K);
  if (!Code)
    return Code.takeError();
  if (Error Err = Folder.storeCode(*Code).moveInto(K.NvccCode))
    return Err;
  Error Refusal = spliceVersion(Folder, K, K.getDefault().Code).takeError();
  if (Refusal)
    K.NvccCode.clear();
  return Refusal;
}

Expected<std::string> tune::spliceVersion(const Prepared &Folder,
                                          const PreparedKernel &K,
                                          StringRef Version) {
  Expected<PtxModule> Nvcc = PtxModule::read(Folder.getCodePath(K.NvccCode));
  if (!Nvcc)
    return Nvcc.takeError();
  Expected<PtxModule> Clang = PtxModule::read(Folder.getCodePath(Version));
  if (!Clang)
    return Clang.takeError();
  const PtxItem &Theirs = *Nvcc->find(K.Symbol);
  const PtxItem &Ours = *Clang->find(K.Symbol);
  const Splicer Joiner(*Nvcc);
  Expected<Replacement> R = Joiner.planTuned(
      Theirs, *Clang, Ours, {K.Variables, K.PaddedParameters, ""},
      /*IsVersion=*/true);
  if (!R)
    return R.takeError();
  return Joiner.splice(*R);
}
