// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/demangle.h"

// libstdc++'s __gcclibcxx_demangle_callback, renamed by the build. Zero means success.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __callspan_demangle(const char* symbol,
                                   void (*callback)(const char* data, size_t size, void* context),
                                   void* context);

namespace callspan::select {
namespace {

constexpr size_t kLongestSymbol = 1024;

struct Buffer {
  char* data;
  size_t capacity;
  size_t size = 0;  // Past the capacity once it has overflowed.

  void Append(Text text) {
    if (size + text.size <= capacity) __builtin_memcpy(data + size, text.data, text.size);
    size += text.size;
  }
  bool fits() const { return size <= capacity; }
};

bool IsUpper(char c) { return c != ToLower(c); }
bool IsSequenceChar(char c) { return IsDigit(c) || IsUpper(c); }

// Copies the name of a mangled function without template arguments and parameters, which are what
// makes symbols long. It knows the grammar of types, but not of expressions.
class Shortener {
 public:
  Shortener(Text encoding, Buffer* out) : rest_(encoding), out_(*out) {}

  bool CopyFunction() {
    size_t enclosing = 0;
    for (; rest_[0] == 'Z'; ++enclosing) Copy(1);
    for (;; --enclosing) {
      if (!CopyName()) return false;
      out_.Append("v");
      if (enclosing == 0) return true;
      if (!SkipThroughEnd()) return false;
      out_.Append("E");
    }
  }

 private:
  void Skip(size_t count) { rest_ = rest_.From(count); }
  void Copy(size_t count) {
    out_.Append(rest_.First(count));
    Skip(count);
  }

  size_t IdentifierSize() const {
    size_t digits = 0;
    size_t size = 0;
    while (IsDigit(rest_[digits]) && size < rest_.size) size = size * 10 + (rest_[digits++] - '0');
    return digits + size;
  }

  bool CopyName() {
    if (rest_[0] != 'N') {
      if (rest_.StartsWith("St")) Copy(2);
      return CopyComponent();
    }
    Copy(1);
    while (Text("rVKRO").Contains(rest_[0]) && !IsOperator()) Copy(1);
    while (rest_[0] != 'E') {
      if (!CopyComponent()) return false;
    }
    Copy(1);
    return true;
  }

  bool IsOperator() const {
    return rest_[0] == 'r' && !Text("VKRO").Contains(rest_[1]) && !IsDigit(rest_[1]);
  }

  bool CopyComponent() {
    if (rest_[0] == 'L') Skip(1);
    if (rest_.empty() || rest_.StartsWith("cv")) return false;
    if (rest_.StartsWith("Ul")) {
      Skip(2);
      if (!SkipThroughEnd()) return false;
      out_.Append("UlvE");
      Copy(rest_.Find('_') + 1);
    } else if (rest_.StartsWith("Ut")) {
      Copy(rest_.Find('_') + 1);
    } else {
      Copy(IsDigit(rest_[0]) ? IdentifierSize() : 2);
    }
    while (rest_[0] == 'B') {
      Skip(1);
      Skip(IdentifierSize());
    }
    if (rest_[0] != 'I') return true;
    Skip(1);
    return SkipThroughEnd();
  }

  // Skips types, through the E that closes the list.
  bool SkipThroughEnd() {
    char open[kLongestSymbol] = {'I'};
    for (size_t depth = 1; depth > 0;) {
      const char c = rest_[0];
      if (rest_.empty() || depth == sizeof(open) || rest_.StartsWith("Dt") ||
          rest_.StartsWith("DT"))
        return false;
      if (c == 'X' && !rest_.StartsWith("XadL")) return false;
      if (c == 'E') {
        Skip(1);
        if (open[--depth] == 'U') Skip(rest_.Find('_') + 1);
      } else if (rest_.StartsWith("Ul")) {
        open[depth++] = 'U';
        Skip(2);
      } else if (rest_.StartsWith("L_Z")) {
        open[depth++] = 'I';
        Skip(3);
      } else if (Text("INJFXZ").Contains(c) ||
                 (c == 'L' && !Text("NZ").Contains(open[depth - 1]))) {
        open[depth++] = c;
        Skip(1);
      } else {
        Skip(AtomSize(open[depth - 1] == 'L'));
      }
    }
    return true;
  }

  size_t AtomSize(bool in_literal) const {
    const char c = rest_[0];
    if (IsDigit(c)) {
      const size_t digits = rest_.Span(IsDigit);
      return in_literal && rest_[digits] == 'E' ? digits : IdentifierSize();
    }
    if (c == 'A' || c == 'T' ||
        (c == 'S' && rest_[1 + rest_.From(1).Span(IsSequenceChar)] == '_') ||
        rest_.StartsWith("Ut") || rest_.StartsWith("Dv")) {
      return rest_.Find('_') + 1;
    }
    if (c == '_') return IsDigit(rest_[1]) ? 2 : 1;
    const bool is_pair = c == 'S' || c == 'D' || (c == 'C' && IsDigit(rest_[1]));
    return is_pair ? 2 : 1;
  }

  Text rest_;
  Buffer& out_;
};

// The demangler leaves out the return type of a function that encloses a name, so this asks it for
// a local `x` of the function.
Text DemangleEncoding(Text encoding, bool shorten, Buffer out) {
  constexpr Text kLocal = "::x";
  char symbol[kLongestSymbol + 1];
  Buffer wrapped = {symbol, sizeof(symbol)};
  wrapped.Append("_ZZ");
  if (!shorten) {
    wrapped.Append(encoding);
  } else if (!Shortener(encoding, &wrapped).CopyFunction()) {
    return {};
  }
  wrapped.Append(Text("E1x", 4));
  const auto append = [](void* sink, const char* data, size_t size) {
    static_cast<Buffer*>(sink)->Append({data, size});
  };
  if (!wrapped.fits() || !Demangle(symbol, append, &out) || !out.fits()) return {};
  return Text(out.data, out.size).EndsWith(kLocal) ? Text(out.data, out.size - kLocal.size)
                                                   : Text();
}

}  // namespace

bool Demangle(const char* symbol, Host::Append append, void* sink) {
  struct Context {
    Host::Append append;
    void* sink;
  } context = {append, sink};
  const auto forward = [](const char* data, size_t size, void* opaque) {
    const auto* target = static_cast<Context*>(opaque);
    target->append(target->sink, data, size);
  };
  // Without the prefix, a C function named `f` would be read as the type float.
  return Text(symbol).StartsWith("_Z") && __callspan_demangle(symbol, forward, &context) == 0;
}

Text DemangleName(Text symbol, char* buffer, size_t capacity) {
  const Text name = DemangleEncoding(symbol.From(2), false, {buffer, capacity});
  return name.empty() ? DemangleEncoding(symbol.From(2), true, {buffer, capacity}) : name;
}

}  // namespace callspan::select
