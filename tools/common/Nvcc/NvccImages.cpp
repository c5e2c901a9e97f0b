//===- NvccImages.cpp - The images that nvcc's flags ask for --------------===//

#include "NvccImages.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

/// The names in a value such as `arch=compute_90,code=[sm_90,compute_90]`,
/// where brackets and quotes only group.
static SmallVector<StringRef> getNames(StringRef Value) {
  SmallVector<StringRef> Names;
  SplitString(Value, Names, ",=[]\"\\ ");
  return Names;
}

/// Takes \p Prefix from a name such as "sm_90a".
static bool consumeArchPrefix(StringRef &Name, StringRef Prefix) {
  return Name.consume_front(Prefix) && !Name.empty() && isDigit(Name[0]) &&
         all_of(Name, isAlnum);
}

static void addImage(NvccCommand &Command, StringRef Virtual, StringRef Real) {
  const GpuImage Image = {Virtual.str(), Real.str()};
  if (!is_contained(Command.Images, Image))
    Command.Images.push_back(Image);
}

static bool addCodes(NvccCommand &Command, StringRef Arch,
                     ArrayRef<StringRef> Codes) {
  if (!consumeArchPrefix(Arch, "compute_") || Codes.empty())
    return false;
  for (StringRef Code : Codes) {
    if (Code == ("compute_" + Arch).str())
      addImage(Command, Arch, "");
    else if (consumeArchPrefix(Code, "sm_"))
      addImage(Command, Arch, Code);
    else
      return false;
  }
  return true;
}

static bool addGencode(NvccCommand &Command, StringRef Value) {
  SmallVector<StringRef> Names = getNames(Value);
  auto *Key = find(Names, "arch");
  if (Names.end() - Key < 2)
    return false;
  const StringRef Arch = Key[1];
  Names.erase(Key, Key + 2);
  return !Names.empty() && Names[0] == "code" &&
         addCodes(Command, Arch, ArrayRef(Names).drop_front());
}

/// -arch without -code.
static bool addShorthand(NvccCommand &Command, StringRef Arch) {
  if (is_contained({"native", "all", "all-major"}, Arch)) {
    Command.ArchGroup = Arch.str();
    return true;
  }
  if (Arch.starts_with("compute_"))
    return addCodes(Command, Arch, Arch);
  if (!consumeArchPrefix(Arch, "sm_"))
    return false;
  // Later cards cannot run the PTX of sm_90a, so they get that of sm_90 too.
  addImage(Command, Arch.take_while(isDigit), "");
  addImage(Command, Arch, Arch);
  addImage(Command, Arch, "");
  return true;
}

const NvccArgument *tools::readImages(ArrayRef<NvccArgument> Flags,
                                      NvccCommand &Command) {
  const NvccArgument *Arch = nullptr;
  const NvccArgument *Code = nullptr;
  SmallVector<StringRef> Codes;
  for (const NvccArgument &Flag : Flags) {
    if (Flag.Name == "gpu-architecture") {
      Arch = &Flag;
    } else if (Flag.Name == "gpu-code") {
      Code = &Flag;
      append_range(Codes, getNames(Flag.Value));
    } else if (Flag.Name == "generate-code" &&
               !addGencode(Command, Flag.Value)) {
      return &Flag;
    }
  }
  if (Code)
    return Arch && addCodes(Command, Arch->Value, Codes) ? nullptr : Code;
  return !Arch || addShorthand(Command, Arch->Value) ? nullptr : Arch;
}
