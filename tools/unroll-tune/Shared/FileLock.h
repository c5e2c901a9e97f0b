//===- FileLock.h - Takes turns with other tuners ---------------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_UNROLL_TUNE_SHARED_FILELOCK_H
#define CONVERGENTUNROLL_UNROLL_TUNE_SHARED_FILELOCK_H

#include <fcntl.h>
#include <string>
#include <sys/file.h>
#include <unistd.h>

namespace convergent_unroll::tune {

/// Holds the lock on the file or directory \p Path, unless that is empty.
class FileLock {
public:
  explicit FileLock(const std::string &Path) {
    if (Path.empty())
      return;
    File = open(Path.c_str(), O_RDONLY | O_CLOEXEC);
    if (File < 0)
      File = open(Path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
    flock(File, LOCK_EX);
  }
  FileLock(const FileLock &) = delete;
  FileLock &operator=(const FileLock &) = delete;
  ~FileLock() {
    if (File >= 0)
      close(File);
  }

private:
  int File = -1;
};

} // namespace convergent_unroll::tune

#endif
