//===- Macros.cpp - The macros that each file sees ------------------------===//
//
// Code that asks which compiler it is must get nvcc's answer, but the system's
// and the toolkit's headers work in clang only if they get the true one. So the
// answer changes with the file.
//
// clang also starts each file with headers that nvcc does not, such as cuda.h,
// which has parameters named N. A -DN=4096 is hidden from those.
//
//===----------------------------------------------------------------------===//

#include "Dialect.h"
#include "common/Clang/DialectMarks.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;
using namespace convergent_unroll;

namespace {
/// Macros with two definitions, of which one is in force. Null is undefined.
class Alternatives {
public:
  void add(IdentifierInfo *Name, MacroInfo *Other) { Waiting[Name] = Other; }

  void use(bool WantsOthers, Preprocessor &PP, SourceLocation Where) {
    if (std::exchange(UsesOthers, WantsOthers) == WantsOthers)
      return;
    for (auto &[Name, Other] : Waiting) {
      MacroInfo *Next = std::exchange(Other, PP.getMacroInfo(Name));
      if (Next)
        PP.appendDefMacroDirective(Name, Next, Where);
      else if (Other)
        PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator())
                                          UndefMacroDirective(Where));
    }
  }

private:
  llvm::MapVector<IdentifierInfo *, MacroInfo *> Waiting;
  bool UsesOthers = false;
};

class MacroSwitch final : public PPCallbacks {
public:
  explicit MacroSwitch(Preprocessor &PP) : PP(PP) {
    for (const StringRef Name :
         {"__clang__", "__clang_major__", "__clang_minor__",
          "__clang_patchlevel__", "__clang_version__", "__llvm__", "__CUDA__",
          "__NVPTX__", "__PTX__"})
      OfNvcc.add(PP.getIdentifierInfo(Name), nullptr);
  }

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    if (!PP.getSourceManager().isWrittenInCommandLineFile(Name.getLocation()))
      return;
    IdentifierInfo *Macro = Name.getIdentifierInfo();
    StringRef Text = Macro->getName();
    if (Text.consume_front(tools::HostMacroPrefix))
      OfNvcc.add(PP.getIdentifierInfo(Text), PP.getMacroInfo(Macro));
    // Libraries are configured by names with an underscore, and by NDEBUG.
    else if (!Text.contains('_') && Text != "NDEBUG")
      WithoutShortNames.add(Macro, nullptr);
  }

  void FileChanged(SourceLocation Where, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    const SourceManager &Sources = PP.getSourceManager();
    const bool IsFile =
        Sources.getFileEntryRefForID(Sources.getFileID(Where)).has_value();
    const bool IsUsers = IsFile && !SrcMgr::isSystem(Kind);
    // Without nvcc_compat.h and a toolkit, the code is not meant for nvcc.
    const bool IsNvcc = PP.isMacroDefined("__NVCC__");
    if (IsFile && !IsUsers && !IsNvcc &&
        PP.isMacroDefined("__CLANG_CUDA_RUNTIME_WRAPPER_H__"))
      WithoutShortNames.use(true, PP, Where);
    else if (IsUsers || (!IsFile && IsNvcc))
      WithoutShortNames.use(false, PP, Where);
    OfNvcc.use(IsUsers && IsNvcc, PP, Where);
  }

private:
  Preprocessor &PP;
  Alternatives OfNvcc;
  Alternatives WithoutShortNames;
};
} // namespace

std::unique_ptr<PPCallbacks> tools::createMacroSwitch(Preprocessor &PP) {
  return std::make_unique<MacroSwitch>(PP);
}
