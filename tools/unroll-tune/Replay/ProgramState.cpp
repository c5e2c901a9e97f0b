//===- ProgramState.cpp - What the program holds on the GPU ---------------===//

#include "ProgramState.h"
#include "ConvergentUnroll/Tuning/SymbolNames.h"
#include <elf.h>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::tune;

void ProgramState::noteCall(CUpti_CallbackId Id,
                            const CUpti_CallbackData &Call) {
  const std::scoped_lock Lock(Mutex);
  // A capture that went wrong ends with an error.
  if (Id == CUPTI_DRIVER_TRACE_CBID_cuStreamEndCapture ||
      Id == CUPTI_DRIVER_TRACE_CBID_cuStreamEndCapture_ptsz)
    Captures -= Captures > 0;
  if (!hasSucceeded(Call))
    return;

  switch (Id) {
  // The parameters of all of these begin alike.
  case CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2:
  case CUPTI_DRIVER_TRACE_CBID_cuMemAllocAsync:
  case CUPTI_DRIVER_TRACE_CBID_cuMemAllocAsync_ptsz:
  case CUPTI_DRIVER_TRACE_CBID_cuMemAllocFromPoolAsync:
  case CUPTI_DRIVER_TRACE_CBID_cuMemAllocFromPoolAsync_ptsz: {
    const auto &P = getParameters<cuMemAlloc_v2_params>(Call);
    // An allocation in a capture has no memory behind it until its graph runs.
    if (!Captures || Id == CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2)
      Allocations[*P.dptr] = {P.bytesize, Call.context};
    break;
  }
  case CUPTI_DRIVER_TRACE_CBID_cuMemAllocPitch_v2: {
    const auto &P = getParameters<cuMemAllocPitch_v2_params>(Call);
    Allocations[*P.dptr] = {*P.pPitch * P.Height, Call.context};
    break;
  }
  case CUPTI_DRIVER_TRACE_CBID_cuMemMap: {
    const auto &P = getParameters<cuMemMap_params>(Call);
    Allocations[P.ptr] = {P.size, Call.context};
    break;
  }
  case CUPTI_DRIVER_TRACE_CBID_cuMemUnmap: {
    const auto &P = getParameters<cuMemUnmap_params>(Call);
    Allocations.erase(Allocations.lower_bound(P.ptr),
                      Allocations.lower_bound(P.ptr + P.size));
    break;
  }
  case CUPTI_DRIVER_TRACE_CBID_cuMemFree_v2:
  case CUPTI_DRIVER_TRACE_CBID_cuMemFreeAsync:
  case CUPTI_DRIVER_TRACE_CBID_cuMemFreeAsync_ptsz:
  case CUPTI_DRIVER_TRACE_CBID_cuMemFreeHost:
  case CUPTI_DRIVER_TRACE_CBID_cuMemHostUnregister:
  case CUPTI_DRIVER_TRACE_CBID_cuIpcCloseMemHandle: {
    const CUdeviceptr Start = getParameters<cuMemFree_v2_params>(Call).dptr;
    Allocations.erase(Start);
    Managed.erase(Start);
    SharedWithHost.erase(Start);
    SharedWithProcess.erase(Start);
    break;
  }
  case CUPTI_DRIVER_TRACE_CBID_cuMemAllocHost_v2:
  case CUPTI_DRIVER_TRACE_CBID_cuMemHostAlloc:
  case CUPTI_DRIVER_TRACE_CBID_cuMemAllocManaged: {
    const auto &P = getParameters<cuMemAllocManaged_params>(Call);
    SharedWithHost.insert(*P.dptr);
    if (Id == CUPTI_DRIVER_TRACE_CBID_cuMemAllocManaged)
      Managed[*P.dptr] = {P.bytesize, Call.context};
    break;
  }
  case CUPTI_DRIVER_TRACE_CBID_cuMemHostRegister_v2:
    SharedWithHost.insert(reinterpret_cast<CUdeviceptr>(
        getParameters<cuMemHostRegister_v2_params>(Call).p));
    break;
  case CUPTI_DRIVER_TRACE_CBID_cuIpcGetMemHandle:
    SharedWithProcess.insert(
        Region::around(getParameters<cuIpcGetMemHandle_params>(Call).dptr)
            .Start);
    break;
  case CUPTI_DRIVER_TRACE_CBID_cuMemExportToShareableHandle:
  case CUPTI_DRIVER_TRACE_CBID_cuMemImportFromShareableHandle:
  case CUPTI_DRIVER_TRACE_CBID_cuMemPoolExportToShareableHandle:
  case CUPTI_DRIVER_TRACE_CBID_cuMemPoolImportFromShareableHandle:
    SharesHandles = true;
    break;
  case CUPTI_DRIVER_TRACE_CBID_cuIpcOpenMemHandle_v2:
    SharedWithProcess.insert(
        *getParameters<cuIpcOpenMemHandle_v2_params>(Call).pdptr);
    break;
  case CUPTI_DRIVER_TRACE_CBID_cuCtxEnablePeerAccess:
    HasPeers = true;
    break;
  case CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCapture_v2:
  case CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCapture_v2_ptsz:
  case CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCaptureToGraph:
  case CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCaptureToGraph_ptsz:
    ++Captures;
    break;
  default:
    break;
  }
}

/// The driver cannot list a module's variables, so they are read from its ELF.
void ProgramState::noteModule(StringRef Cubin) {
  if (!Cubin.starts_with(ELFMAG) || Cubin[EI_CLASS] != ELFCLASS64)
    return;
  const char *Base = Cubin.data();
  const auto *Header = reinterpret_cast<const Elf64_Ehdr *>(Base);
  const ArrayRef Sections(
      reinterpret_cast<const Elf64_Shdr *>(Base + Header->e_shoff),
      Header->e_shnum);
  const std::scoped_lock Lock(Mutex);
  for (const Elf64_Shdr &Table : Sections) {
    if (Table.sh_type != SHT_SYMTAB)
      continue;
    const char *Names = Base + Sections[Table.sh_link].sh_offset;
    for (const Elf64_Sym &Symbol :
         ArrayRef(reinterpret_cast<const Elf64_Sym *>(Base + Table.sh_offset),
                  Table.sh_size / sizeof(Elf64_Sym)))
      if (Symbol.st_size && ELF64_ST_TYPE(Symbol.st_info) != STT_FUNC)
        Variables.insert(Names + Symbol.st_name);
  }
}

void ProgramState::forgetContext(CUcontext Context) {
  const std::scoped_lock Lock(Mutex);
  for (auto *Known : {&Allocations, &Managed})
    for (auto It = Known->begin(); It != Known->end();)
      It = It->second.Context == Context ? Known->erase(It) : std::next(It);
}

std::vector<Region> ProgramState::getAllocations(CUcontext Context) const {
  const std::scoped_lock Lock(Mutex);
  std::vector<Region> Regions;
  for (const auto &[Start, A] : Allocations)
    if (A.Context == Context && A.Bytes && !SharedWithProcess.count(Start))
      Regions.push_back({Start, A.Bytes});
  return Regions;
}

std::vector<Region> ProgramState::getManaged() const {
  const std::scoped_lock Lock(Mutex);
  std::vector<Region> Regions;
  Regions.reserve(Managed.size());
  for (const auto &[Start, A] : Managed)
    Regions.push_back({Start, A.Bytes});
  return Regions;
}

bool ProgramState::sharesMemory() const {
  const std::scoped_lock Lock(Mutex);
  return HasPeers || !SharedWithHost.empty() || !SharedWithProcess.empty();
}

bool ProgramState::sharesMemoryWithOthers() const {
  const std::scoped_lock Lock(Mutex);
  return HasPeers || !SharedWithProcess.empty();
}

bool ProgramState::sharesUnknownMemory() const {
  const std::scoped_lock Lock(Mutex);
  return SharesHandles;
}

bool ProgramState::isSharedWithProcess(CUdeviceptr Address) const {
  const CUdeviceptr Start = Region::around(Address).Start;
  const std::scoped_lock Lock(Mutex);
  return SharedWithProcess.count(Start);
}

bool ProgramState::isCapturing() const {
  const std::scoped_lock Lock(Mutex);
  return Captures > 0;
}

std::vector<Region> ProgramState::getVariables(CUmodule Module) const {
  // The driver may load a module meanwhile, and noteModule() needs the mutex.
  std::unique_lock Lock(Mutex);
  const auto Names = to_vector(Variables.keys());
  Lock.unlock();
  std::vector<Region> Regions;
  for (const StringRef Name : Names)
    if (Region R;
        !cuModuleGetGlobal(&R.Start, &R.Bytes, Module, Name.str().c_str()))
      Regions.push_back(R);
  return Regions;
}

std::vector<std::string> ProgramState::getSpellings(StringRef Symbol) const {
  const std::string Wanted = getPortableName(Symbol);
  const StringRef Unqualified = StringRef(Wanted).substr(Wanted.rfind(':') + 1);
  std::vector<std::string> Spellings = {Symbol.str(), Wanted};
  const std::scoped_lock Lock(Mutex);
  for (const StringRef Name : Variables.keys())
    if (Name.contains(Unqualified) && getPortableName(Name) == Wanted)
      Spellings.push_back(Name.str());
  return Spellings;
}
