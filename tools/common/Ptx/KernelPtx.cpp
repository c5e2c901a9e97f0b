//===- KernelPtx.cpp - One kernel's PTX -----------------------------------===//

#include "KernelPtx.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

std::string tools::isolateKernel(const PtxModule &M, const PtxItem &Kernel,
                                 ArrayRef<const PtxItem *> Others) {
  std::vector<const PtxItem *> Used = M.getClosure(Kernel);
  for (const PtxItem *Other : Others)
    append_range(Used, M.getClosure(*Other));
  std::string Result;
  for (const PtxItem &Item : M.getItems())
    if (Item.What == PtxItem::Directive ||
        is_contained(Used, M.find(Item.Name)))
      for (const StringRef Line : split(Item.Text, '\n'))
        if (!Line.trim().empty())
          Result += (Line.rtrim() + "\n").str();
  return Result;
}

/// \p Line without what edits elsewhere in the file, or -lineinfo, can change.
static StringRef withoutSourcePlaces(StringRef Line) {
  Line = Line.trim();
  if (Line.starts_with("$L__tmp") || Line.starts_with("$L__func_") ||
      getToken(Line, " \t").first == ".loc")
    return "";
  // The line number of an assertion is loaded by one of these.
  const auto [Destination, Value] = Line.rsplit(' ');
  if ((Line.starts_with("mov.") || Line.starts_with("st.param") ||
       Line.starts_with("selp.")) &&
      !Value.empty() && isDigit(Value[0]))
    return Destination.split(',').first;
  return Line;
}

std::string tools::hashCode(const PtxModule &M, const PtxItem &Kernel,
                            ArrayRef<std::string> PtxasFlags) {
  std::string Text;
  for (const StringRef Flag : PtxasFlags)
    if (!is_contained({"-v", "--verbose", "-w", "--generate-line-info"},
                      Flag) &&
        !Flag.ltrim('-').starts_with("warn"))
      Text += (Flag + "\n").str();
  for (const auto &[Name, Operands] : Kernel.getDirectives())
    Text += (Name + Operands).str();

  StringMap<size_t> Numbers;
  const auto GetNumber = [&](StringRef Name) {
    return utostr(Numbers.try_emplace(Name, Numbers.size()).first->second);
  };
  for (const PtxItem *Item : M.getClosure(Kernel)) {
    std::string Code;
    for (const StringRef Line : split(Item->Body, '\n'))
      if (const StringRef Kept = withoutSourcePlaces(Line); !Kept.empty())
        Code += (Kept + (Line.contains(';') ? ";\n" : "\n")).str();
    Text += GetNumber(Item->Name) + renamePtx(Code, GetNumber);
  }
  return utohexstr(xxh3_64bits(Text), /*LowerCase=*/true, /*Width=*/16);
}

std::string tools::unfuse(StringRef Code) {
  // The predicate, .ftz, the type, the result, the factors and the addend.
  const Regex Fused("^[ \t]*(@[^ \t]+)?[ \t]*fma\\.rn(\\.ftz)?(\\.f32|\\.f64)"
                    "[ \t]+([^,]+),([^,]+,[^,]+),([^,;]+);");
  std::string Result;
  for (const StringRef Line : split(Code, '\n')) {
    Result += Line.contains("fma.rn")
                  ? Fused.sub("{ .reg \\3 %product; "
                              "\\1 mul.rn\\2\\3 %product,\\5; "
                              "\\1 add.rn\\2\\3 \\4, %product,\\6; }",
                              Line)
                  : Line.str();
    Result += '\n';
  }
  return Result;
}

std::string tools::getCapDirective(unsigned Registers) {
  return "\n.maxnreg " + utostr(Registers) + "\n";
}
