//===- Files.cpp - Reading, writing and temporary files -------------------===//

#include "Files.h"
#include "Cleanup.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <sys/stat.h>
#include <thread>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tools;

static void exitUnlessCreated(std::error_code Code) {
  ExitOnError(getToolName() + ": error: cannot create a temporary file: ")(
      errorCodeToError(Code));
}

Scratch::~Scratch() {
  for (const std::string &Path : Paths)
    Cleanup().removeNow(Path);
}

std::string Scratch::create(StringRef Extension) {
  SmallString<128> Path;
  Cleanup Pending;
  exitUnlessCreated(
      sys::fs::createTemporaryFile(getToolName(), Extension, Path));
  Pending.addPath(Path);
  return Paths.emplace_back(Path.str());
}

std::string Scratch::createDirectory() {
  SmallString<128> Path;
  Cleanup Pending;
  exitUnlessCreated(sys::fs::createUniqueDirectory(getToolName(), Path));
  Pending.addPath(Path);
  return Paths.emplace_back(Path.str());
}

Expected<std::unique_ptr<MemoryBuffer>> tools::readFile(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  return std::move(*Buffer);
}

StringRef tools::getText(const MemoryBuffer &Buffer) {
  StringRef Text = Buffer.getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

Error tools::writeFile(StringRef Path,
                       function_ref<void(raw_ostream &)> Print) {
  // The file that a link leads to is replaced, and the link stays.
  if (SmallString<128> Real;
      sys::fs::is_symlink_file(Path) && sys::fs::is_regular_file(Path) &&
      !sys::fs::real_path(Path, Real) && !isSameFile(Path, "/dev/stdout"))
    return writeFile(Real, Print);
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status, /*follow=*/false) ||
      sys::fs::is_regular_file(Status))
    return writeToOutput(Path, [&](raw_ostream &OS) -> Error {
      Print(OS);
      OS.flush();
      // A stream that still holds an error when it goes ends the program.
      auto &File = static_cast<raw_fd_ostream &>(OS);
      const std::error_code Code = File.error();
      File.clear_error();
      return Code ? createFileError(Path, Code) : Error::success();
    });

  // Renaming a new file over a pipe or a device would destroy it.
  std::error_code Code;
  raw_fd_ostream OS(Path, Code);
  if (!Code) {
    Print(OS);
    OS.flush();
    Code = OS.error();
    OS.clear_error();
  }
  return Code ? createFileError(Path, Code) : Error::success();
}

/// "link/.." is the parent of what the link points to, not of the link.
static void removeDots(SmallString<128> &Path) {
  SmallString<128> Result;
  for (const StringRef Name :
       make_range(sys::path::begin(Path), sys::path::end(Path))) {
    if (Name != "..") {
      if (Name != ".")
        sys::path::append(Result, Name);
      continue;
    }
    if (SmallString<128> Real;
        sys::fs::is_symlink_file(Result) && !sys::fs::real_path(Result, Real))
      Result = Real;
    if (sys::path::has_relative_path(Result))
      sys::path::remove_filename(Result);
  }
  Path = Result;
}

bool tools::isSameFile(StringRef A, StringRef B) {
  return A == B || sys::fs::equivalent(A, B);
}

std::string tools::resolvePath(StringRef Directory, StringRef Path) {
  SmallString<128> Result(sys::path::is_absolute(Path) ? "" : Directory);
  sys::path::append(Result, Path);
  SmallString<128> Current;
  if (sys::fs::current_path(Current) || sys::fs::make_absolute(Result))
    return Result.str().str();
  removeDots(Result);
  StringRef Relative = Result;
  if (Relative.consume_front(Current) && Relative.consume_front("/"))
    return Relative.str();
  return Result.str().str();
}

std::string tools::getAbsolutePath(StringRef Directory, StringRef Path) {
  SmallString<128> Result(resolvePath(Directory, Path));
  [[maybe_unused]] const std::error_code LeftRelative =
      sys::fs::make_absolute(Result);
  return Result.str().str();
}

static sys::TimePoint<> toTimePoint(const timespec &Time) {
  return sys::toTimePoint(Time.tv_sec, Time.tv_nsec);
}

sys::TimePoint<> tools::getFileTimeNow() {
  const sys::TimePoint<> Now = std::chrono::system_clock::now();
  for (timespec Coarse = {}; toTimePoint(Coarse) < Now;
       clock_gettime(CLOCK_REALTIME_COARSE, &Coarse))
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return Now;
}

bool tools::hasChangedSince(const std::string &Path, sys::TimePoint<> Time) {
  struct stat Status = {};
  return stat(Path.c_str(), &Status) == 0 && S_ISREG(Status.st_mode) &&
         toTimePoint(Status.st_ctim) >= Time;
}
