// SPDX-License-Identifier: Apache-2.0
// A file in memory that looks like a plain .dwo file, with one unit of a source file at a time. The
// units of a package share their strings, so the image holds those once and only ever grows: what a
// reader has mapped stays as it is.
#ifndef CALLSPAN_TOOLS_SYMBOLS_DWO_IMAGE_H_
#define CALLSPAN_TOOLS_SYMBOLS_DWO_IMAGE_H_

#include <elf.h>

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "tools/symbols/elf_file.h"

namespace callspan {

class DwoImage {
 public:
  // The other calls take the same `source`, a package or a .dwo file.
  explicit DwoImage(const ElfFile& source);
  DwoImage(const DwoImage&) = delete;
  DwoImage& operator=(const DwoImage&) = delete;
  ~DwoImage();

  // False if the source has no such unit, or the image cannot be written.
  bool ShowPackedUnit(const ElfFile& source, uint64_t id);
  bool ShowWholeFile(const ElfFile& source);

  std::string Path() const;

 private:
  uint64_t Append(absl::string_view bytes);
  void Fill(size_t section, absl::string_view bytes);
  bool Publish();

  int descriptor_;
  bool failed_ = false;
  uint64_t size_ = sizeof(Elf64_Ehdr);
  std::vector<Elf64_Shdr> sections_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_SYMBOLS_DWO_IMAGE_H_
