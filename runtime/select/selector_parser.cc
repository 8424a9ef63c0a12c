// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/selector_list.h"

namespace callspan::select {
namespace {

constexpr Text kByteOrderMark = "\xEF\xBB\xBF";
constexpr Text kNoBreakSpace = "\xC2\xA0";
constexpr int kDeepestFile = 8;
constexpr size_t kLargestFile = size_t{256} << 20;

// Text copied from a web page or a spreadsheet may have no-break spaces at its ends.
Text Trim(Text text) {
  for (text = text.Trimmed();; text = text.Trimmed()) {
    if (text.StartsWith(kByteOrderMark)) {
      text = text.From(kByteOrderMark.size);
    } else if (text.StartsWith(kNoBreakSpace)) {
      text = text.From(kNoBreakSpace.size);
    } else if (text.EndsWith(kNoBreakSpace)) {
      text.size -= kNoBreakSpace.size;
    } else {
      return text;
    }
  }
}

bool IsInLine(char c) { return c != '\n' && c != '\r'; }

// The # of `{lambda#1}` starts no comment.
Text WithoutComment(Text line) {
  bool quoted = false;
  int braces = 0;
  for (size_t i = 0; i < line.size; ++i) {
    if (line[i] == '"') quoted = !quoted;
    if (line[i] == '{') ++braces;
    if (line[i] == '}') --braces;
    if (line[i] == '#' && !quoted && braces <= 0) return line.First(i);
  }
  return line;
}

}  // namespace

class SelectorList::Parser {
 public:
  Parser(const Host& host, SelectorList* list, Message* error)
      : host_(host), list_(*list), error_(*error) {}

  bool ParseLines(Text text, const char* path) {
    for (size_t number = 1; !text.empty(); ++number) {
      const Text line = text.First(text.Span(IsInLine));
      text = text.From(line.size + (text.From(line.size).StartsWith("\r\n") ? 2 : 1));
      if (ParseLine(path == nullptr ? line : WithoutComment(line))) continue;
      if (path != nullptr) (error_ << " (line ").Number(number) << " of " << Quoted{path} << ")";
      return false;
    }
    return true;
  }

  bool OutOfMemory() {
    error_ << "there is not enough memory for the selectors";
    return false;
  }

 private:
  struct Contents {
    const Host& host;
    Array<char> bytes;
    bool whole;
  };

  bool ParseLine(Text line) {
    for (line = Trim(line); !line.empty();) {
      bool balanced = false;
      const size_t size = SelectorSize(line, &balanced);
      const Text selector = Trim(line.First(size));
      line = Trim(line.From(size + 1));
      if (!balanced) {
        error_ << "the selector " << Quoted{selector} << " has an unpaired bracket or quote";
        return false;
      }
      if (selector.empty()) continue;
      if (!(selector[0] == '@' ? AddFile(selector.From(1).Trimmed()) : Add(selector))) return false;
    }
    return true;
  }

  bool Intern(Text text, uint32_t* offset) {
    *offset = static_cast<uint32_t>(list_.strings_.size());
    return list_.strings_.Append(host_, text.data, text.size) &&
           list_.strings_.Append(host_, "", 1);
  }

  // Not inlined: its frame is large, and files nest.
  [[gnu::noinline]] bool Add(Text text) {
    Spelling storage;
    const Pattern pattern = CompilePattern(text, &storage);
    if (pattern.text.empty()) {
      error_ << "the selector " << Quoted{text}
             << (text.size > Spelling::kCapacity / 2 ? " is too long; use the short name"
                                                     : " names nothing; give a name or a pattern");
      return false;
    }
    Selector selector = {};
    selector.kind = pattern.kind;
    selector.pattern_size = static_cast<uint32_t>(pattern.text.size);
    return (Intern(text, &selector.text) && Intern(pattern.text, &selector.pattern) &&
            list_.selectors_.Append(host_, &selector, 1)) ||
           OutOfMemory();
  }

  bool AddFile(Text name) {
    if (name.size >= 2 && name[0] == '"' && name.back() == '"')
      name = {name.data + 1, name.size - 2};
    char path[4096] = {};
    if (name.empty() || name.size >= sizeof(path)) {
      error_ << "'@' must be followed by the path of a file of selectors";
      return false;
    }
    if (depth_ == kDeepestFile) {
      error_ << "the selector file " << Quoted{name}
             << " includes itself, or files nest too deeply";
      return false;
    }
    __builtin_memcpy(path, name.data, name.size);
    uint32_t offset = 0;
    if (!Intern(name, &offset) || !list_.files_.Append(host_, &offset, 1)) return OutOfMemory();
    Contents contents = {host_, {}, true};
    ++depth_;
    const bool parsed =
        Read(path, &contents) && ParseLines({contents.bytes.begin(), contents.bytes.size()}, path);
    --depth_;
    contents.bytes.Release(host_);
    return parsed;
  }

  bool Read(const char* path, Contents* contents) {
    const auto append = [](void* sink, const char* data, size_t size) {
      auto& to = *static_cast<Contents*>(sink);
      to.whole = to.whole && to.bytes.size() < kLargestFile && to.bytes.Append(to.host, data, size);
    };
    const char* reason = host_.read_file(path, append, contents);
    if (reason == nullptr && !contents->whole) reason = "it is too large";
    if (reason == nullptr && Text(contents->bytes.begin(), contents->bytes.size()).Contains('\0')) {
      reason = "it is UTF-16 or binary; save it as UTF-8 text";
    }
    if (reason != nullptr)
      error_ << "cannot read the selector file " << Quoted{path} << ": " << reason;
    return reason == nullptr;
  }

  const Host& host_;
  SelectorList& list_;
  Message& error_;
  int depth_ = 0;
};

bool SelectorList::Parse(const Host& host, Text value, Message* error) {
  if (Trim(value).empty()) return true;
  is_set_ = true;
  Parser parser(host, this, error);
  return parser.ParseLines(value, nullptr) && (BuildIndex(host) || parser.OutOfMemory());
}

}  // namespace callspan::select
