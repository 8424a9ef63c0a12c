// SPDX-License-Identifier: Apache-2.0
#include "runtime/elf/line_tables.h"

#include <limits.h>

#include "runtime/os/leb128.h"

namespace callspan::runtime {
namespace {

using select::Text;

enum Form : uint8_t {
  kData2 = 0x05,
  kData4 = 0x06,
  kData8 = 0x07,
  kString = 0x08,
  kBlock = 0x09,
  kData1 = 0x0b,
  kStringOffset = 0x0e,
  kUnsigned = 0x0f,
  kData16 = 0x1e,
  kLineStringOffset = 0x1f
};
enum Content : uint8_t { kPath = 1, kDirectoryIndex = 2 };
enum Opcode : uint8_t {
  kExtended = 0,
  kCopy = 1,
  kAdvance = 2,
  kSetFile = 4,
  kAdvanceMost = 8,
  kAdvanceFixed = 9
};
enum ExtendedOpcode : uint8_t { kEndSequence = 1, kSetAddress = 2 };

// Past its end every value is zero.
struct Stream {
  Text Bytes(uint64_t size) {
    const Text bytes = rest.First(size);
    rest = rest.From(size);
    return bytes;
  }
  uint64_t Fixed(size_t size) {
    const Text bytes = Bytes(size).First(sizeof(uint64_t));
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; ++i)
      value |= uint64_t{static_cast<uint8_t>(bytes[i])} << 8 * i;
    return value;
  }
  uint64_t Leb128() {
    return DecodeLeb128(false, [this] { return static_cast<uint8_t>(Fixed(1)); });
  }
  Text String() {
    const Text text = Bytes(rest.Find('\0'));
    Bytes(1);
    return text;
  }

  Text rest;
};

// Joins parts, and resolves `.` and `..`.
class Path {
 public:
  void Append(Text part) {
    if (part[0] == '/') size_ = 0, absolute_ = true;
    for (; !part.empty(); part = part.From(part.Find('/') + 1)) {
      const Text name = part.First(part.Find('/'));
      if (name == "..") {
        while (size_ > 0 && text_[--size_] != '/') {
        }
      } else if (!name.empty() && name != "." && size_ + name.size < sizeof(text_)) {
        text_[size_++] = '/';
        for (const char c : name) text_[size_++] = c;
      }
    }
  }
  Text text() const { return Text(text_, size_).From(absolute_ ? 0 : 1); }

 private:
  char text_[PATH_MAX];
  size_t size_ = 0;
  bool absolute_ = false;
};

class Unit {
 public:
  Unit(const ModuleFile& file, const select::Host& host, const RowVisitor& visitor)
      : strings_(file.Section(".debug_str")),
        line_strings_(file.Section(".debug_line_str")),
        host_(host),
        visitor_(visitor) {}
  ~Unit() {
    directories_.Release(host_);
    files_.Release(host_);
  }

  void ReadNext(Stream& section) {
    uint64_t size = section.Fixed(4);
    offset_size_ = size == UINT32_MAX ? 8 : 4;
    if (offset_size_ == 8) size = section.Fixed(8);
    Stream unit = {section.Bytes(size)};
    const uint64_t version = unit.Fixed(2);
    if (version < 2 || version > 5) return;
    if (version == 5) unit.Bytes(2);  // The sizes of an address and a segment.
    Stream header = {unit.Bytes(unit.Fixed(offset_size_))};
    instruction_size_ = header.Fixed(1);
    header.Bytes(version >= 4 ? 3 : 2);  // Operations per instruction, is_stmt and line_base.
    line_range_ = header.Fixed(1);
    operand_counts_ = header.Bytes(header.Fixed(1) - 1);
    directories_.Clear();
    files_.Clear();
    const bool has_tables = version == 5
                                ? ReadTable(header, &directories_) && ReadTable(header, &files_)
                                : ReadOldTables(header);
    if (has_tables && line_range_ != 0) Run(unit);
  }

 private:
  struct Entry {
    Text name;
    uint64_t directory = 0;
  };
  using Table = select::Array<Entry>;

  bool Add(Table* table, const Entry& entry) { return table->Append(host_, &entry, 1); }

  bool ReadOldTables(Stream& header) {
    bool added = Add(&directories_, {}) && Add(&files_, {});
    for (Text name = header.String(); added && !name.empty(); name = header.String())
      added = Add(&directories_, {name});
    for (Text name = header.String(); added && !name.empty(); name = header.String()) {
      added = Add(&files_, {name, header.Leb128()});
      header.Leb128();  // The time and the size.
      header.Leb128();
    }
    return added;
  }

  bool ReadTable(Stream& header, Table* table) {
    const uint64_t field_count = header.Fixed(1);
    const Stream format = header;
    for (uint64_t i = 0; i < 2 * field_count; ++i) header.Leb128();
    for (uint64_t count = header.Leb128(); count > 0; --count) {
      if (field_count == 0 || header.rest.empty()) return false;
      Entry entry;
      Stream fields = format;
      for (uint64_t i = 0; i < field_count; ++i) {
        const uint64_t content = fields.Leb128();
        Entry value;
        if (!ReadValue(header, fields.Leb128(), &value)) return false;
        if (content == kPath) entry.name = value.name;
        if (content == kDirectoryIndex) entry.directory = value.directory;
      }
      if (!Add(table, entry)) return false;
    }
    return true;
  }

  bool ReadValue(Stream& in, uint64_t form, Entry* value) const {
    if (form == kString) {
      value->name = in.String();
    } else if (form == kStringOffset || form == kLineStringOffset) {
      value->name =
          StringAt(form == kStringOffset ? strings_ : line_strings_, in.Fixed(offset_size_));
    } else if (form == kUnsigned) {
      value->directory = in.Leb128();
    } else if (form == kData1 || form == kData2 || form == kData4 || form == kData8) {
      value->directory = in.Fixed(form == kData1 ? 1 : 2 << (form - kData2));
    } else if (form == kData16 || form == kBlock) {
      in.Bytes(form == kData16 ? 16 : in.Leb128());
    } else {
      return false;
    }
    return true;
  }

  void Run(Stream& program) {
    const uint64_t first_special = operand_counts_.size + 1;
    uint64_t address = 0;
    uint64_t file = 1;
    while (!program.rest.empty()) {
      const uint64_t opcode = program.Fixed(1);
      if (opcode >= first_special || opcode == kAdvanceMost) {
        const uint64_t special = opcode >= first_special ? opcode : 255;
        address += (special - first_special) / line_range_ * instruction_size_;
        if (opcode >= first_special) Row(address, file);
      } else if (opcode == kExtended) {
        Stream operation = {program.Bytes(program.Leb128())};
        const uint64_t extended = operation.Fixed(1);
        if (extended == kSetAddress) address = operation.Fixed(8);
        if (extended == kEndSequence) file = 1;
      } else if (opcode == kCopy) {
        Row(address, file);
      } else if (opcode == kAdvance) {
        address += program.Leb128() * instruction_size_;
      } else if (opcode == kAdvanceFixed) {
        address += program.Fixed(2);
      } else if (opcode == kSetFile) {
        file = program.Leb128();
      } else {
        for (int i = 0; i < operand_counts_[opcode - 1]; ++i) program.Leb128();
      }
    }
  }

  void Row(uint64_t address, uint64_t file) {
    if (file >= files_.size() || !visitor_.wants(visitor_.context, address)) return;
    const Entry& entry = files_[file];
    Path path;
    if (entry.directory < directories_.size()) {
      if (entry.directory != 0) path.Append(directories_[0].name);
      path.Append(directories_[entry.directory].name);
    }
    path.Append(entry.name);
    visitor_.visit(visitor_.context, address, path.text());
  }

  Text strings_;
  Text line_strings_;
  const select::Host& host_;
  const RowVisitor& visitor_;
  size_t offset_size_ = 0;
  uint64_t instruction_size_ = 0;
  uint64_t line_range_ = 0;
  Text operand_counts_;
  Table directories_;
  Table files_;
};

}  // namespace

void VisitLineRows(const ModuleFile& file, const select::Host& host, const RowVisitor& visitor) {
  Unit unit(file, host, visitor);
  for (Stream section = {file.Section(".debug_line")}; !section.rest.empty();)
    unit.ReadNext(section);
}

}  // namespace callspan::runtime
