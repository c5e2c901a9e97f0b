//===- LanePicture.cpp - Lanes against banks or sectors -------------------===//
//
// The lanes are in a row at the top, and a line leads from each to its bytes:
// in a bank, marked with the number of different words that it has to serve, or
// in one of the sectors that the request touches.
//
//===----------------------------------------------------------------------===//

#include "Output.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>
#include <set>

using namespace llvm;
using namespace convergent_unroll;
using namespace convergent_unroll::report;

static constexpr double Left = 56;
static constexpr double Width = 768;
static constexpr double CellHeight = 16;
static constexpr double MemoryTop = 68;

static void drawBox(raw_ostream &OS, double X, double Y, double Size,
                    StringRef Class = "") {
  OS << formatv(R"(<rect x="{0:F1}" y="{1:F0}" width="{2:F1}" height="{3:F0}")"
                R"( class="{4}"/>)",
                X, Y, Size, CellHeight, Class);
}

/// The text sits in a cell whose top is \p Y.
static void drawText(raw_ostream &OS, double X, double Y, const Twine &Text,
                     StringRef Class = "") {
  OS << formatv(R"(<text x="{0:F1}" y="{1:F0}" class="{2}">{3}</text>)", X,
                Y + 12, Class, Text.str());
}

/// \p Destination gives the x of an address, and whether it is to blame.
static void
drawLaneRow(raw_ostream &OS, const LaneOffsets &Lanes,
            function_ref<std::pair<double, bool>(uint64_t)> Destination) {
  drawText(OS, 0, 1, "lanes", "label");
  const double Size = Width / Lanes.size();
  for (const auto [Lane, Address] : enumerate(Lanes)) {
    const double Middle = Left + (Lane + 0.5) * Size;
    drawBox(OS, Middle - Size / 2, 1, Size);
    if (Lanes.size() <= 32 || Lane % 4 == 0)
      drawText(OS, Middle, 1, Twine(Lane));
    if (!Address)
      continue;
    const auto [X, IsHot] = Destination(*Address);
    OS << formatv(R"(<line x1="{0:F1}" y1="{1:F0}" x2="{2:F1}" y2="{3:F0}")"
                  R"( class="{4}"/>)",
                  Middle, CellHeight + 1, X, MemoryTop, IsHot ? "hot" : "");
  }
}

static void drawBanks(raw_ostream &OS, const AccessRow &Access,
                      const SpaceModel &Space) {
  const WarpRequest &Request = Access.Cost->Request;
  std::vector<std::set<uint64_t>> Words(Space.Banks);
  for (const std::optional<uint64_t> &Address : Request.Lanes)
    for (unsigned Byte = 0; Address && Byte < Request.Bytes; ++Byte) {
      const uint64_t Word = (*Address + Byte) / Space.UnitBytes;
      Words[Word % Space.Banks].insert(Word);
    }
  const auto IsHot = [&](unsigned Bank) {
    return !Access.isIdeal() && Words[Bank].size() > 1;
  };

  const double Size = Width / Space.Banks;
  drawLaneRow(OS, Request.Lanes, [&](uint64_t Address) {
    const unsigned Bank = Address / Space.UnitBytes % Space.Banks;
    return std::pair(Left + (Bank + 0.5) * Size, IsHot(Bank));
  });
  drawText(OS, 0, MemoryTop, "words", "label");
  drawText(OS, 0, MemoryTop + CellHeight, "in bank", "label");
  for (unsigned Bank = 0; Bank < Space.Banks; ++Bank) {
    const double X = Left + Bank * Size;
    drawBox(OS, X, MemoryTop, Size);
    drawText(OS, X + Size / 2, MemoryTop + CellHeight, Twine(Bank));
    if (Words[Bank].empty())
      continue;
    drawBox(OS, X + 1, MemoryTop, Size - 2, IsHot(Bank) ? "hot" : "on");
    drawText(OS, X + Size / 2, MemoryTop, Twine(Words[Bank].size()), "count");
  }
}

static void drawSectors(raw_ostream &OS, const AccessRow &Access,
                        const SpaceModel &Space) {
  const WarpRequest &Request = Access.Cost->Request;
  std::map<uint64_t, std::set<uint64_t>> Sectors;
  for (const std::optional<uint64_t> &Address : Request.Lanes)
    if (Address)
      Sectors[*Address / Space.UnitBytes].insert(*Address % Space.UnitBytes);
  const auto IsHot = [&](const std::set<uint64_t> &Used) {
    return !Access.isIdeal() && Used.size() * Request.Bytes < Space.UnitBytes;
  };

  const double Pitch = Width / std::max<size_t>(Sectors.size(), 4);
  const double ByteSize = (Pitch - 3) / Space.UnitBytes;
  drawLaneRow(OS, Request.Lanes, [&](uint64_t Address) {
    const auto Sector = Sectors.find(Address / Space.UnitBytes);
    const double Byte = Address % Space.UnitBytes + Request.Bytes / 2.0;
    return std::pair(Left + std::distance(Sectors.begin(), Sector) * Pitch +
                         Byte * ByteSize,
                     IsHot(Sector->second));
  });
  drawText(OS, 0, MemoryTop, "bytes", "label");
  drawText(OS, 0, MemoryTop + CellHeight,
           Space.Unit == "sector"
               ? "in sector"
               : "in " + std::to_string(Space.UnitBytes) + " B",
           "label");
  unsigned Index = 0;
  for (const auto &[Sector, Used] : Sectors) {
    const double X = Left + Index * Pitch;
    drawBox(OS, X, MemoryTop, Pitch - 3);
    for (const uint64_t Byte : Used)
      drawBox(OS, X + Byte * ByteSize, MemoryTop,
              Request.Bytes * ByteSize * 0.9, IsHot(Used) ? "hot" : "on");
    const std::string Label = std::to_string(Sector - Sectors.begin()->first);
    if (Index++ % static_cast<unsigned>(1 + (6 * Label.size() + 4) / Pitch) ==
        0)
      drawText(OS, X + Pitch / 2, MemoryTop + CellHeight, Label);
  }
}

void report::drawLanes(raw_ostream &OS, const AccessRow &Access,
                       const MemoryModel &Model) {
  const SpaceModel &Space = Model.get(Access.Space);
  OS << formatv(R"(<svg viewBox="0 0 {0:F0} {1:F0}" role="img")"
                R"( aria-label="lanes against {2}">)",
                Left + Width + 1, MemoryTop + 2 * CellHeight,
                Space.Banks ? "banks" : "sectors");
  if (Space.Banks)
    drawBanks(OS, Access, Space);
  else
    drawSectors(OS, Access, Space);
  OS << "</svg>";
}
