// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/demangle.h"

#include "runtime/select/shorten.h"

// libstdc++'s __gcclibcxx_demangle_callback, renamed by the build. Zero means success.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __callspan_demangle(const char* symbol,
                                   void (*callback)(const char* data, size_t size, void* context),
                                   void* context);

namespace callspan::select {
namespace {

constexpr size_t kLongestSymbol = 1024;

// The demangler leaves out the return type of a function that encloses a name, so this asks it for
// a local `x` of the function.
Text DemangleEncoding(Text encoding, bool shorten, TextBuffer out) {
  constexpr Text kLocal = "::x";
  char symbol[kLongestSymbol + 1];
  TextBuffer wrapped = {symbol, sizeof(symbol)};
  wrapped.Append("_ZZ");
  if (!shorten) {
    wrapped.Append(encoding);
  } else if (!ShortenEncoding(encoding, &wrapped)) {
    return {};
  }
  wrapped.Append(Text("E1x", 4));
  const auto append = [](void* sink, const char* data, size_t size) {
    static_cast<TextBuffer*>(sink)->Append({data, size});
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
