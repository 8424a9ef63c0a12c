// SPDX-License-Identifier: Apache-2.0
#include "tools/symbols/split_units.h"

#include <dwarf.h>
#include <libelf.h>

#include <cstdlib>
#include <filesystem>
#include <utility>

#include "tools/symbols/dwo_image.h"

namespace callspan {
namespace {

const char* OwnText(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr(&die, name, &attribute));
}

// libdw looks for a skeleton's other half when it is first asked, and remembers the answer.
Dwarf_Die AskForOtherHalf(Dwarf_Die skeleton) {
  Dwarf_Die split = {};
  dwarf_cu_info(skeleton.cu, nullptr, nullptr, nullptr, &split, nullptr, nullptr, nullptr);
  return split;
}

}  // namespace

SplitUnits::SplitUnits(const ElfFile& file, const std::string& module_path) : file_(file) {
  for (const std::string& beside : {module_path, file.path()}) {
    absl::StatusOr<std::unique_ptr<ElfFile>> package = ElfFile::Open(beside + ".dwp");
    if (package.ok() && package_ == nullptr) package_ = *std::move(package);
  }
}

SplitUnits::~SplitUnits() = default;

Dwarf_Die SplitUnits::FullUnit(Dwarf_Die unit) {
  uint8_t type = 0;
  uint64_t id = 0;
  if (dwarf_cu_info(unit.cu, nullptr, &type, nullptr, nullptr, &id, nullptr, nullptr) != 0 ||
      type != DW_UT_skeleton) {
    return unit;
  }
  if (linked_.insert(unit.cu).second) Link(unit, id);
  const Dwarf_Die split = AskForOtherHalf(unit);
  lacks_units_ |= split.addr == nullptr;
  return split.addr != nullptr ? split : unit;
}

void SplitUnits::Link(Dwarf_Die skeleton, uint64_t id) {
  const char* name = OwnText(skeleton, DW_AT_dwo_name);
  if (name == nullptr) name = OwnText(skeleton, DW_AT_GNU_dwo_name);
  if (name == nullptr) return;
  if (package_ != nullptr) {
    if (package_image_ == nullptr) package_image_ = std::make_unique<DwoImage>(*package_);
    if (package_image_->ShowPackedUnit(*package_, id)) {
      return LinkToImage(skeleton, name, *package_image_);
    }
  }
  const char* directory = OwnText(skeleton, DW_AT_comp_dir);
  const std::filesystem::path folder = std::filesystem::path(file_.path()).parent_path();
  for (const auto& place : {folder, folder / (directory != nullptr ? directory : "")}) {
    const absl::StatusOr<std::unique_ptr<ElfFile>> dwo = ElfFile::Open(place / name);
    if (!dwo.ok() || !(*dwo)->had_zstd_sections()) continue;
    DwoImage image(**dwo);
    if (image.ShowWholeFile(**dwo)) return LinkToImage(skeleton, name, image);
  }
}

// libdw has no call that names the other half: it opens the path that the skeleton holds in
// .debug_str. So for the moment of its search, that section has the image's path in that place.
void SplitUnits::LinkToImage(Dwarf_Die skeleton, const char* dwo_name,
                             const DwoImage& image) const {
  const Elf_Data* strings = file_.DebugSection(".debug_str");
  if (strings == nullptr) return;
  const size_t offset =
      reinterpret_cast<uintptr_t>(dwo_name) - reinterpret_cast<uintptr_t>(strings->d_buf);
  if (offset >= strings->d_size) return;
  const std::string path = image.Path();
  const Elf_Data original = *strings;
  const size_t size = original.d_size + path.size() + 1;
  // Unlike a container, calloc leaves the pages of a large block untouched.
  const std::unique_ptr<char, void (*)(void*)> stand_in(static_cast<char*>(calloc(size, 1)), free);
  if (stand_in == nullptr) return;
  path.copy(stand_in.get() + offset, path.size());
  file_.ReplaceDebugSection(".debug_str", stand_in.get(), size);
  AskForOtherHalf(skeleton);
  file_.ReplaceDebugSection(".debug_str", original.d_buf, original.d_size);
}

}  // namespace callspan
