// SPDX-License-Identifier: Apache-2.0
#include "tools/symbols/dwo_image.h"

#include <libelf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <iterator>
#include <optional>

#include "absl/strings/str_cat.h"

namespace callspan {
namespace {

// The sections of which each unit has its own part, with their DW_SECT codes.
constexpr struct {
  const char* name;
  uint32_t code;
} kUnitSections[] = {{".debug_info.dwo", 1},
                     {".debug_abbrev.dwo", 3},
                     {".debug_line.dwo", 4},
                     {".debug_str_offsets.dwo", 6},
                     {".debug_rnglists.dwo", 8}};
constexpr uint32_t kRangeListsCode = 8;  // Before DWARF 5, the code of macros.

// The image's sections are the null one, those above, and these.
constexpr size_t kStrings = 1 + std::size(kUnitSections);
constexpr size_t kNames = kStrings + 1;
constexpr char kStringsName[] = ".debug_str.dwo";

absl::string_view BytesOf(const ElfFile& file, const char* section) {
  const Elf_Data* data = file.DebugSection(section);
  return data == nullptr ? "" : absl::string_view(static_cast<char*>(data->d_buf), data->d_size);
}

// The table of a package's units: see DWARF 5, section 7.3.5. What lies past its end reads as zero.
class PackageIndex {
 public:
  explicit PackageIndex(absl::string_view bytes) : bytes_(bytes) {}

  // Rows count from one.
  std::optional<uint64_t> RowOf(uint64_t id) const {
    if (slots_ > bytes_.size() || columns_ > bytes_.size()) return std::nullopt;
    const uint64_t mask = slots_ - 1;
    uint64_t slot = id & mask;
    for (uint64_t tries = 0; tries < slots_; ++tries) {
      const uint64_t row = At<uint32_t>(kHeaderSize + 8 * slots_ + 4 * slot);
      if (row == 0) break;
      if (At<uint64_t>(kHeaderSize + 8 * slot) == id) return row;
      slot = (slot + (((id >> 32) & mask) | 1)) & mask;
    }
    return std::nullopt;
  }

  absl::string_view PartOf(absl::string_view section, uint32_t code, uint64_t row) const {
    if (code == kRangeListsCode && At<uint16_t>(0) < 5) return "";
    for (uint64_t column = 0; column < columns_; ++column) {
      if (Cell(0, column) != code || Cell(row, column) > section.size()) continue;
      return section.substr(Cell(row, column), Cell(units_ + row, column));
    }
    return "";
  }

 private:
  static constexpr uint64_t kHeaderSize = 16;

  template <typename Number>
  Number At(uint64_t offset) const {
    Number number = 0;
    if (offset < bytes_.size() && bytes_.size() - offset >= sizeof(number)) {
      std::memcpy(&number, bytes_.data() + offset, sizeof(number));
    }
    return number;
  }

  // A row of codes, then each unit's offsets, then each unit's sizes.
  uint32_t Cell(uint64_t row, uint64_t column) const {
    return At<uint32_t>(kHeaderSize + 12 * slots_ + 4 * (row * columns_ + column));
  }

  absl::string_view bytes_;
  uint64_t columns_ = At<uint32_t>(4);
  uint64_t units_ = At<uint32_t>(8);
  uint64_t slots_ = At<uint32_t>(12);
};

}  // namespace

DwoImage::DwoImage(const ElfFile& source)
    : descriptor_(memfd_create("dwo", MFD_CLOEXEC)), sections_(1) {
  std::string names(1, '\0');
  const auto add = [&](const char* name, uint32_t type) {
    Elf64_Shdr& section = sections_.emplace_back();
    section.sh_name = names.size();
    section.sh_type = type;
    section.sh_addralign = 1;
    names.append(name).push_back('\0');
  };
  for (const auto& section : kUnitSections) add(section.name, SHT_PROGBITS);
  add(kStringsName, SHT_PROGBITS);
  add(".shstrtab", SHT_STRTAB);
  Fill(kStrings, BytesOf(source, kStringsName));
  Fill(kNames, names);
}

DwoImage::~DwoImage() { close(descriptor_); }

bool DwoImage::ShowPackedUnit(const ElfFile& source, uint64_t id) {
  const PackageIndex index(BytesOf(source, ".debug_cu_index"));
  const std::optional<uint64_t> row = index.RowOf(id);
  if (!row) return false;
  size_t place = 1;
  for (const auto& [name, code] : kUnitSections) {
    Fill(place++, index.PartOf(BytesOf(source, name), code, *row));
  }
  return Publish();
}

bool DwoImage::ShowWholeFile(const ElfFile& source) {
  size_t place = 1;
  for (const auto& section : kUnitSections) Fill(place++, BytesOf(source, section.name));
  return Publish();
}

std::string DwoImage::Path() const { return absl::StrCat("/proc/self/fd/", descriptor_); }

uint64_t DwoImage::Append(absl::string_view bytes) {
  constexpr uint64_t kAlignment = alignof(Elf64_Shdr);
  const uint64_t offset = (size_ + kAlignment - 1) / kAlignment * kAlignment;
  failed_ |= pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)) !=
             std::ssize(bytes);
  size_ = offset + bytes.size();
  return offset;
}

void DwoImage::Fill(size_t section, absl::string_view bytes) {
  sections_[section].sh_offset = Append(bytes);
  sections_[section].sh_size = bytes.size();
}

bool DwoImage::Publish() {
  Elf64_Ehdr header = {};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_ident[EI_CLASS] = ELFCLASS64;
  header.e_ident[EI_DATA] = ELFDATA2LSB;
  header.e_ident[EI_VERSION] = header.e_version = EV_CURRENT;
  header.e_type = ET_REL;
  header.e_ehsize = sizeof(header);
  header.e_shentsize = sizeof(Elf64_Shdr);
  header.e_shnum = sections_.size();
  header.e_shstrndx = kNames;
  header.e_shoff = Append(
      {reinterpret_cast<const char*>(sections_.data()), sections_.size() * sizeof(Elf64_Shdr)});
  return !failed_ && pwrite(descriptor_, &header, sizeof(header), 0) == sizeof(header);
}

}  // namespace callspan
