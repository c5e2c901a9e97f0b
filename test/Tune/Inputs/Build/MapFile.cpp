// Preloaded, this maps the file that FILE_TO_MAP names as a loader would.

#include <cstdlib>
#include <fcntl.h>
#include <sys/mman.h>

[[gnu::constructor]] static void mapFile() {
  const char *Path = std::getenv("FILE_TO_MAP");
  const int File = Path ? open(Path, O_RDONLY) : -1;
  if (File < 0 || mmap(nullptr, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, File,
                       0) == MAP_FAILED)
    std::abort();
}
