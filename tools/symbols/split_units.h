// SPDX-License-Identifier: Apache-2.0
// The other halves of split DWARF where libdw before 0.191 cannot read them: in a package (.dwp),
// or in a .dwo file with zstd sections. libdw is shown each as a plain .dwo file that is in memory.
#ifndef CALLSPAN_TOOLS_SYMBOLS_SPLIT_UNITS_H_
#define CALLSPAN_TOOLS_SYMBOLS_SPLIT_UNITS_H_

#include <elfutils/libdw.h>

#include <memory>
#include <set>
#include <string>

#include "tools/symbols/elf_file.h"

namespace callspan {

class DwoImage;

class SplitUnits {
 public:
  // `file` has the skeletons of the program at `module_path`, and must outlive this.
  SplitUnits(const ElfFile& file, const std::string& module_path);
  ~SplitUnits();

  // The skeleton of split DWARF has the addresses and lines; this, its other half, has the
  // functions. It is `unit` itself if that is whole, or its other half is missing.
  Dwarf_Die FullUnit(Dwarf_Die unit);

  // Whether FullUnit has met a skeleton whose other half is missing.
  bool lacks_units() const { return lacks_units_; }

 private:
  void Link(Dwarf_Die skeleton, uint64_t id);
  void LinkToImage(Dwarf_Die skeleton, const char* dwo_name, const DwoImage& image) const;

  const ElfFile& file_;
  std::unique_ptr<ElfFile> package_;
  std::unique_ptr<DwoImage> package_image_;
  std::set<const Dwarf_CU*> linked_;
  bool lacks_units_ = false;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_SYMBOLS_SPLIT_UNITS_H_
