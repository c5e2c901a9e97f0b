//===- Cleanup.h - Leaves nothing behind when interrupted -------*- C++ -*-===//

#ifndef CONVERGENTUNROLL_TOOLS_COMMON_PROCESS_CLEANUP_H
#define CONVERGENTUNROLL_TOOLS_COMMON_PROCESS_CLEANUP_H

#include "llvm/ADT/StringRef.h"
#include <functional>
#include <mutex>
#include <string>
#include <sys/types.h>

namespace convergent_unroll::tools {

/// Call once in main, after InitLLVM. From then on SIGINT, SIGTERM and SIGHUP
/// stop every child and remove every temporary file before the program ends.
void initTool(llvm::StringRef Name);

/// The name given to initTool, for messages.
const std::string &getToolName();

/// Access to the list of what an interrupt must clear away. An interrupt waits
/// while one of these lives, so creating a thing and listing it are one step.
class Cleanup {
public:
  Cleanup();

  void addPath(llvm::StringRef Path);
  /// Removes the file or directory, and takes it off the list.
  void removeNow(llvm::StringRef Path);

  /// \p Leader is a child that leads a process group.
  void addProcessGroup(pid_t Leader);
  void forgetProcessGroup(pid_t Leader);
  /// Whoever started each one still waits for it, and takes it off the list.
  void killProcessGroups();

  /// \p Action runs once the children are stopped and before any path is
  /// removed, the newest first. It must not make a Cleanup.
  void addAction(const void *Owner, std::function<void()> Action);
  void forgetAction(const void *Owner);

private:
  std::scoped_lock<std::mutex> Lock;
};

} // namespace convergent_unroll::tools

#endif
