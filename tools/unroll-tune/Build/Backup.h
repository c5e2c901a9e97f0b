//===- Backup.h - Puts a build's files back ---------------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_BUILD_BACKUP_H
#define CONVERGENTUNROLL_UNROLL_TUNE_BUILD_BACKUP_H

#include "common/Process/Files.h"
#include "llvm/Support/Chrono.h"
#include <map>
#include <optional>

namespace convergent_unroll::tune {

/// Copies of files, which are put back when this goes or the program is
/// interrupted, unless the changes are kept.
class Backup {
public:
  Backup();
  Backup(const Backup &) = delete;
  Backup &operator=(const Backup &) = delete;
  ~Backup();

  /// Call before \p Path is changed. It need not exist.
  llvm::Error save(const std::string &Path);
  /// Saves \p Path, and puts a copy of \p New there in one step.
  llvm::Error replace(const std::string &Path, const std::string &New,
                      bool KeepsTime);
  /// Makes \p Directory and its parents, to be removed again in any case.
  llvm::Error borrowDirectory(llvm::StringRef Directory);

  /// Puts the files back now. They stay saved.
  void restore();
  void keepChanges();

private:
  struct Saved {
    /// Empty if there was no file.
    std::string Copy;
    llvm::sys::TimePoint<> Modified;
    /// If so, its time may not show the change.
    bool IsReplaced = false;
  };
  void putBack() const;

  tools::Scratch Files;
  std::string Folder = Files.createDirectory();
  std::map<std::string, Saved> Originals;
  std::vector<std::string> Borrowed;
};

} // namespace convergent_unroll::tune

#endif
