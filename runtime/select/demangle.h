// SPDX-License-Identifier: Apache-2.0
// The names in C++ and Fortran symbols. The runtime, the plugins and the tools share this code, so
// they agree on every name. It needs no malloc, and no more stack than kStackBytes.
#ifndef CALLSPAN_RUNTIME_SELECT_DEMANGLE_H_
#define CALLSPAN_RUNTIME_SELECT_DEMANGLE_H_

#include "runtime/select/host.h"
#include "runtime/select/text.h"

namespace callspan::select {

inline constexpr Text kAnonymousNamespace = "(anonymous namespace)";

// What stands between two `::` of a qualified name.
struct NamePart {
  enum class Kind : uint8_t {
    kScope,  // A namespace, or a class that the symbol does not give away.
    kClass,
    kFunction,  // The last part, and any function that it is local to.
  };

  Kind kind = Kind::kScope;
  Text name = {};
  // These details are empty if they were not asked for, or are too large to print.
  Text module = {};              // "shapes", of C++20.
  Text template_arguments = {};  // "<int, 3>"
  Text parameters = {};          // "(char const*)"
  Text qualifiers = {};          // "const volatile"
  Text reference = {};           // "&&"
};

struct QualifiedName {
  static constexpr size_t kMaxParts = 128;

  Text prefix;  // Such as "virtual thunk to ".
  size_t size = 0;
  NamePart parts[kMaxParts];  // The outermost first.
};

enum class Details : bool { kOmit, kPrint };

// The symbol without a clone's suffix or a version: `f` for `f.cold` and for `f@@V1`.
Text BareSymbol(Text symbol);

// Whether the text has the form of gfortran's __MODULE_MOD_NAME.
bool IsFortranModuleSymbol(Text symbol);

// Calls `visit` with the name in a bare symbol; its texts last only for that call. Returns false,
// without a call, if the symbol is not mangled or cannot be read.
bool VisitName(Text symbol, Details details, void (*visit)(void* context, const QualifiedName&),
               void* context);

template <typename Visit>
bool VisitName(Text symbol, Details details, Visit visit) {
  const auto call = [](void* context, const QualifiedName& name) {
    (*static_cast<Visit*>(context))(name);
  };
  return VisitName(symbol, details, call, &visit);
}

// Passes the whole signature of a bare C++ symbol to `append`, or returns false.
bool PrintSignature(Text symbol, Host::Append append, void* sink);

}  // namespace callspan::select

#endif  // CALLSPAN_RUNTIME_SELECT_DEMANGLE_H_
