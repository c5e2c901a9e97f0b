//===- Main.cpp - The `measure` program of a prepared folder --------------===//
//
// It runs where there is neither clang nor LLVM's shared library.
//
//===----------------------------------------------------------------------===//

#include "Options.h"
#include "Session.h"
#include "common/Process/Cleanup.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

static Error run(const char *Argv0, tools::Arguments Command) {
  if (Command.empty())
    return createStringError("name the program to run, after --");
  static int Anchor;
  const std::string Self = sys::fs::getMainExecutable(Argv0, &Anchor);
  Expected<Prepared> Folder = Prepared::read(sys::path::parent_path(Self));
  if (!Folder)
    return Folder.takeError();

  Workers Cores;
  Session S(*Folder, std::move(Command), Cores);
  if (Error Err = S.checkSetup())
    return Err;
  if (!options::FirstLaunch)
    if (Error Err = S.profile())
      return Err;
  return S.measure();
}

int main(int Argc, char **Argv) {
  const InitLLVM Init(Argc, Argv);
  tools::initTool("unroll-tune");
  return finish(
      run(Argv[0], options::parse(Argc, Argv,
                                  "Measures this folder's candidates in a "
                                  "program\n\n  measure [options] -- PROGRAM "
                                  "[ARGUMENTS]\n")));
}
