//===- Backup.cpp - Puts a build's files back -----------------------------===//

#include "Backup.h"
#include "Measure/Options.h"
#include "common/Process/Cleanup.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

static std::optional<sys::TimePoint<>> getModified(const std::string &Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status))
    return std::nullopt;
  return Status.getLastModificationTime();
}

/// The copy is made beside \p To and then renamed, so that a full disk or a
/// kill leaves the old file whole. A link at \p To is followed.
static std::error_code install(const std::string &From, const std::string &To,
                               std::optional<sys::TimePoint<>> Modified) {
  std::error_code Failure;
  const std::filesystem::path Real =
      std::filesystem::weakly_canonical(To, Failure);
  const std::string Beside = Real.string() + ".unroll-tune";
  if (!Failure)
    std::filesystem::create_directories(Real.parent_path(), Failure);
  if (!Failure)
    std::filesystem::copy_file(
        From, Beside, std::filesystem::copy_options::overwrite_existing,
        Failure);
  if (!Failure && Modified) {
    const int64_t Nanoseconds = Modified->time_since_epoch().count();
    const timespec Times[] = {
        {0, UTIME_OMIT},
        {Nanoseconds / std::nano::den, Nanoseconds % std::nano::den}};
    if (utimensat(AT_FDCWD, Beside.c_str(), Times, 0))
      Failure = errnoAsErrorCode();
  }
  if (!Failure)
    Failure = sys::fs::rename(Beside, Real.string());
  if (Failure)
    unlink(Beside.c_str());
  return Failure;
}

Backup::Backup() {
  tools::Cleanup().addAction(this, [this] { putBack(); });
}

Backup::~Backup() {
  tools::Cleanup Pending;
  putBack();
  Pending.forgetAction(this);
  for (const std::string &Directory : Borrowed)
    Pending.removeNow(Directory);
}

Error Backup::save(const std::string &Path) {
  if (Originals.count(Path))
    return Error::success();
  Saved Original;
  if (const auto Modified = getModified(Path)) {
    Original = {Folder + "/" + std::to_string(Originals.size()), *Modified};
    std::error_code Failure;
    if (!std::filesystem::copy_file(Path, Original.Copy, Failure))
      return createStringError("cannot keep a copy of '" + Path +
                               "': " + Failure.message());
  } else if (sys::fs::exists(Path)) {
    return createStringError("'" + Path + "' is not a regular file");
  }
  const tools::Cleanup Pending;
  Originals[Path] = Original;
  return Error::success();
}

Error Backup::replace(const std::string &Path, const std::string &New,
                      bool KeepsTime) {
  if (Error Err = save(Path))
    return Err;
  const tools::Cleanup Pending;
  Originals[Path].IsReplaced = true;
  if (const auto Failure =
          install(New, Path, KeepsTime ? getModified(Path) : std::nullopt))
    return createFileError(Path, Failure);
  return Error::success();
}

Error Backup::borrowDirectory(StringRef Directory) {
  StringRef Topmost;
  for (StringRef Path = Directory; !Path.empty() && !sys::fs::exists(Path);
       Path = sys::path::parent_path(Path))
    Topmost = Path;
  if (Topmost.empty())
    return Error::success();
  tools::Cleanup Pending;
  if (const auto Failure = sys::fs::create_directories(
          Directory, /*IgnoreExisting=*/false, sys::fs::owner_all))
    return createFileError(Directory, Failure);
  Pending.addPath(Borrowed.emplace_back(Topmost));
  return Error::success();
}

void Backup::putBack() const {
  for (const auto &[Path, Original] : Originals) {
    if (Original.Copy.empty())
      unlink(Path.c_str());
    else if (!Original.IsReplaced && getModified(Path) == Original.Modified)
      continue;
    else if (const auto Failure =
                 install(Original.Copy, Path, Original.Modified))
      warning() << "cannot put '" << Path << "' back (" << Failure.message()
                << "); clean the project and build it again\n";
  }
}

void Backup::restore() {
  const tools::Cleanup Pending;
  putBack();
}

void Backup::keepChanges() {
  const tools::Cleanup Pending;
  Originals.clear();
}
