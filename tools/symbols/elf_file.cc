// SPDX-License-Identifier: Apache-2.0
#include "tools/symbols/elf_file.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "runtime/elf/debug_places.h"
#include "tools/base/errors.h"
#include "tools/base/mapped_file.h"

namespace callspan {
namespace {

constexpr uint32_t kCompressedWithZstd = 2;  // ELFCOMPRESS_ZSTD, which glibc has from 2.37.

// Calls visit(section, header, name).
template <typename Visitor>
void ForEachSection(Elf* elf, Visitor visit) {
  size_t names = 0;
  if (elf_getshdrstrndx(elf, &names) != 0) return;
  for (Elf_Scn* section = elf_nextscn(elf, nullptr); section != nullptr;
       section = elf_nextscn(elf, section)) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr) continue;
    const char* name = elf_strptr(elf, names, header.sh_name);
    if (name != nullptr) visit(section, header, absl::string_view(name));
  }
}

// libelf describes a section twice, raw and converted. Which one libdw reads depends on its
// release.
void SetSectionBytes(Elf_Scn* section, void* bytes, size_t size) {
  for (Elf_Data* data : {elf_getdata(section, nullptr), elf_rawdata(section, nullptr)}) {
    if (data == nullptr) continue;
    data->d_type = ELF_T_BYTE;
    data->d_buf = bytes;
    data->d_size = size;
  }
}

// Of the file as it is on disk.
uint32_t Checksum(const std::string& path) {
  const absl::StatusOr<MappedFile> file = MappedFile::Open(path);
  const absl::string_view bytes = file.ok() ? file->bytes() : "";
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

absl::StatusOr<std::unique_ptr<ElfFile>> ElfFile::Open(const std::string& path) {
  // The path comes from a recording, and may now name a pipe.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return SystemError("open", path);
  elf_version(EV_CURRENT);
  std::unique_ptr<ElfFile> file(
      new ElfFile(path, descriptor, elf_begin(descriptor, ELF_C_READ_MMAP_PRIVATE, nullptr)));
  if (elf_kind(file->elf_) != ELF_K_ELF) return Error(path, " is not an ELF file");
  file->DecompressZstdSections();
  return file;
}

void ElfFile::DecompressZstdSections() {
  ForEachSection(elf_, [&](Elf_Scn* section, GElf_Shdr header, absl::string_view) {
    GElf_Chdr compression;
    if (gelf_getchdr(section, &compression) == nullptr ||
        compression.ch_type != kCompressedWithZstd) {
      return;
    }
    Elf_Data* data = elf_getdata(section, nullptr);
    const size_t start = gelf_fsize(elf_, ELF_T_CHDR, 1, EV_CURRENT);
    // A damaged file may claim any size.
    std::unique_ptr<char[]> bytes(new (std::nothrow) char[compression.ch_size]);
    if (bytes == nullptr ||
        ZSTD_decompress(bytes.get(), compression.ch_size, static_cast<char*>(data->d_buf) + start,
                        data->d_size - start) != compression.ch_size) {
      return;
    }
    SetSectionBytes(section, decompressed_.emplace_back(std::move(bytes)).get(),
                    compression.ch_size);
    header.sh_flags &= ~GElf_Xword{SHF_COMPRESSED};
    gelf_update_shdr(section, &header);
  });
}

Elf_Scn* ElfFile::PlainDebugSection(const std::string& name) const {
  const std::string old_style_name = ".z" + name.substr(1);
  Elf_Scn* found = nullptr;
  ForEachSection(elf_, [&](Elf_Scn* section, const GElf_Shdr& header, absl::string_view own_name) {
    if (own_name != name && own_name != old_style_name) return;
    if ((header.sh_flags & SHF_COMPRESSED) != 0 && elf_compress(section, 0, 0) < 0) return;
    found = section;
  });
  return found;
}

const Elf_Data* ElfFile::DebugSection(const std::string& name) const {
  const Elf_Data* data = elf_getdata(PlainDebugSection(name), nullptr);
  return data != nullptr && data->d_buf != nullptr ? data : nullptr;
}

void ElfFile::ReplaceDebugSection(const std::string& name, void* bytes, size_t size) const {
  SetSectionBytes(PlainDebugSection(name), bytes, size);
}

ElfFile::~ElfFile() {
  elf_end(elf_);
  close(descriptor_);
}

std::string ElfFile::BuildId() const {
  const void* bytes = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(elf_, &bytes);
  return size > 0 ? std::string(static_cast<const char*>(bytes), size) : "";
}

bool ElfFile::HasSection(const std::string& name) const {
  bool found = false;
  ForEachSection(elf_, [&](Elf_Scn*, const GElf_Shdr&, absl::string_view section_name) {
    found |= section_name == name;
  });
  return found;
}

std::vector<ElfFile::Section> ElfFile::CodeSections() const { return SectionsWith(SHF_EXECINSTR); }
std::vector<ElfFile::Section> ElfFile::WritableSections() const { return SectionsWith(SHF_WRITE); }

std::vector<ElfFile::Section> ElfFile::SectionsWith(uint64_t flag) const {
  std::vector<Section> sections;
  ForEachSection(elf_, [&](Elf_Scn*, const GElf_Shdr& header, absl::string_view name) {
    // The addresses of a thread-local section overlap those of others.
    if ((header.sh_flags & (flag | SHF_TLS)) != flag) return;
    sections.push_back({std::string(name), header.sh_addr, header.sh_size});
  });
  return sections;
}

std::vector<ElfFile::Symbol> ElfFile::FunctionSymbols() const {
  return SymbolsOf({STT_FUNC, STT_GNU_IFUNC});
}

std::vector<ElfFile::Symbol> ElfFile::VariableSymbols() const { return SymbolsOf({STT_OBJECT}); }

std::vector<ElfFile::Symbol> ElfFile::SymbolsOf(std::initializer_list<int> types) const {
  std::vector<Symbol> symbols;
  ForEachSection(elf_, [&](Elf_Scn* section, const GElf_Shdr& header, absl::string_view) {
    if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) return;
    Elf_Data* data = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    const char* source = "";
    uint32_t source_number = 0;
    for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      const int type = GELF_ST_TYPE(symbol.st_info);
      const char* name = elf_strptr(elf_, header.sh_link, symbol.st_name);
      if (name == nullptr) continue;
      // The local symbols of each object file follow its STT_FILE.
      if (type == STT_FILE) {
        source = name;
        ++source_number;
      }
      if (std::ranges::count(types, type) == 0 || symbol.st_shndx == SHN_UNDEF || *name == '\0')
        continue;
      const bool global = GELF_ST_BIND(symbol.st_info) != STB_LOCAL;
      symbols.push_back(
          {symbol.st_value, symbol.st_size, name, global, global ? "" : source, source_number});
    }
  });
  return symbols;
}

std::vector<uint64_t> ElfFile::FunctionStarts() const {
  // What every linker writes: a version and three encodings, two words, then pairs of words.
  constexpr unsigned char kStart[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                      DW_EH_PE_datarel | DW_EH_PE_sdata4};
  constexpr size_t kTableOffset = 12;
  constexpr size_t kEntrySize = 8;
  std::vector<uint64_t> starts;
  ForEachSection(elf_, [&](Elf_Scn* section, const GElf_Shdr& header, absl::string_view name) {
    const Elf_Data* data = name == ".eh_frame_hdr" ? elf_rawdata(section, nullptr) : nullptr;
    if (data == nullptr || data->d_buf == nullptr || data->d_size < kTableOffset) return;
    const char* bytes = static_cast<const char*>(data->d_buf);
    if (std::memcmp(bytes, kStart, sizeof(kStart)) != 0) return;
    for (size_t at = kTableOffset; at + kEntrySize <= data->d_size; at += kEntrySize) {
      int32_t distance = 0;
      std::memcpy(&distance, bytes + at, sizeof(distance));
      starts.push_back(header.sh_addr + distance);
    }
  });
  return starts;
}

std::unique_ptr<ElfFile> ElfFile::FindLinkedDebugFile() const {
  GElf_Word checksum = 0;
  const char* name = dwelf_elf_gnu_debuglink(elf_, &checksum);
  if (name == nullptr) return nullptr;
  const std::string directory = path_.substr(0, path_.rfind('/') + 1);
  const std::string build_id = BuildId();
  for (const auto& [root, folder] : runtime::kDebugLinkPlaces) {
    absl::StatusOr<std::unique_ptr<ElfFile>> file =
        Open(absl::StrCat(root, directory, folder, name));
    if (!file.ok() || !(*file)->HasSection(".symtab")) continue;
    if (build_id.empty() ? Checksum((*file)->path_) == checksum : (*file)->BuildId() == build_id) {
      return *std::move(file);
    }
  }
  return nullptr;
}

std::unique_ptr<ElfFile> ElfFile::FindSystemDebugFile(const std::string& build_id) {
  if (build_id.empty()) return nullptr;
  std::string path;
  runtime::SpellBuildIdPath(reinterpret_cast<const uint8_t*>(build_id.data()), build_id.size(),
                            [&](const char* piece) { path += piece; });
  absl::StatusOr<std::unique_ptr<ElfFile>> file = Open(path);
  if (!file.ok() || (*file)->BuildId() != build_id) return nullptr;
  return *std::move(file);
}

}  // namespace callspan
