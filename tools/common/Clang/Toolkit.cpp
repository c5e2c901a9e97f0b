//===- Toolkit.cpp - Finds the parts of a CUDA toolkit --------------------===//

#include "Toolkit.h"
#include "common/Process/Files.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

static constexpr StringLiteral DefaultToolkit = "/usr/local/cuda";

bool tools::isToolkit(StringRef Directory) {
  return !Directory.empty() && sys::fs::exists(Directory + "/nvvm/libdevice");
}

std::string tools::findToolkitOf(StringRef Nvcc, StringRef Directory) {
  const ErrorOr<std::string> Program = Nvcc.contains('/')
                                           ? resolvePath(Directory, Nvcc)
                                           : sys::findProgramByName(Nvcc);
  SmallString<128> Real;
  if (!Program || sys::fs::real_path(*Program, Real))
    return "";
  const StringRef Toolkit =
      sys::path::parent_path(sys::path::parent_path(Real));
  return isToolkit(Toolkit) ? Toolkit.str() : "";
}

std::string tools::findToolkitProgram(StringRef Name, StringRef Toolkit) {
  if (!Toolkit.empty() && sys::fs::can_execute(Toolkit + "/bin/" + Name))
    return (Toolkit + "/bin/" + Name).str();
  const ErrorOr<std::string> OnPath = sys::findProgramByName(Name);
  return OnPath ? *OnPath : (DefaultToolkit + "/bin/" + Name).str();
}

std::string tools::getLibraryIncludeFlag(StringRef Toolkit) {
  return ("-idirafter" +
          (Toolkit.empty() ? StringRef(DefaultToolkit) : Toolkit) +
          "/include/cccl")
      .str();
}
