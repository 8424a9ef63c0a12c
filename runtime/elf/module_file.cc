// SPDX-License-Identifier: Apache-2.0
#include "runtime/elf/module_file.h"

#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/elf/debug_places.h"
#include "runtime/os/memory.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"

namespace callspan::runtime {
namespace {

using select::Text;

Text TextOf(Note note) { return {reinterpret_cast<const char*>(note.data), note.size}; }

}  // namespace

Text StringAt(Text table, uint64_t offset) {
  const Text rest = table.From(offset);
  const size_t size = rest.Find('\0');
  return size < rest.size ? rest.First(size) : Text();
}

void ModuleFile::Close() {
  if (!bytes_.empty()) UnmapPages(const_cast<char*>(bytes_.data), bytes_.size);
  bytes_ = {};
  section_count_ = 0;
}

bool ModuleFile::Open(const char* path, Note build_id) {
  const int descriptor = OpenFile(path, O_RDONLY | O_NONBLOCK);
  if (descriptor < 0) return false;
  const long size = Syscall(SYS_lseek, descriptor, 0, SEEK_END);
  const long address = Syscall(SYS_mmap, 0, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  CloseFile(descriptor);
  if (Failed(address)) return false;
  bytes_ = {reinterpret_cast<const char*>(address), static_cast<size_t>(size)};
  constexpr size_t kNoteHeadSize = sizeof(Elf64_Nhdr) + sizeof("GNU");
  if (ReadHeaders() &&
      (build_id.size == 0 ||
       Section(".note.gnu.build-id").From(kNoteHeadSize).StartsWith(TextOf(build_id)))) {
    return true;
  }
  Close();
  return false;
}

bool ModuleFile::ReadHeaders() {
  if (bytes_.size < sizeof(Elf64_Ehdr) || !bytes_.StartsWith(ELFMAG)) return false;
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(bytes_.data);
  const Text table = bytes_.From(header.e_shoff);
  const size_t room = table.size / sizeof(Elf64_Shdr);
  if (header.e_shoff == 0 || room == 0) return false;
  sections_ = reinterpret_cast<const Elf64_Shdr*>(table.data);
  const size_t count = header.e_shnum != 0 ? header.e_shnum : sections_[0].sh_size;
  const size_t names = header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : sections_[0].sh_link;
  if (count > room || names >= count) return false;
  section_count_ = count;
  section_names_ = Contents(sections_[names]);
  return true;
}

Text ModuleFile::Contents(const Elf64_Shdr& section) const {
  if (section.sh_type == SHT_NOBITS || (section.sh_flags & SHF_COMPRESSED) != 0) return {};
  return bytes_.From(section.sh_offset).First(section.sh_size);
}

Text ModuleFile::Section(Text name) const {
  for (size_t i = 0; i < section_count_; ++i) {
    if (StringAt(section_names_, sections_[i].sh_name) == name) return Contents(sections_[i]);
  }
  return {};
}

bool ModuleFile::OpenDebugFile(const ModuleFile& binary, const char* path, Note build_id) {
  if (build_id.size == 0) return false;
  Text directory = path;
  while (!directory.empty() && directory.back() != '/') --directory.size;
  const Text link = StringAt(binary.Section(".gnu_debuglink"), 0);
  TextBuffer<PATH_MAX> name;
  for (const auto& [root, folder] : kDebugLinkPlaces) {
    name.Truncate(0).Add(root).Add(directory.data, directory.size).Add(folder).Add(link.data);
    // The link may have the binary's own name.
    if (!link.empty() && Text(name.c_str()) != path && Open(name.c_str(), build_id)) return true;
  }
  name.Truncate(0);
  SpellBuildIdPath(build_id.data, build_id.size, [&](const char* piece) { name.Add(piece); });
  return Open(name.c_str(), build_id);
}

}  // namespace callspan::runtime
