// SPDX-License-Identifier: Apache-2.0
// Selectors and names for code that has a C++ library: the plugin and the tools.
#ifndef CALLSPAN_RUNTIME_SELECT_SELECT_HOSTED_H_
#define CALLSPAN_RUNTIME_SELECT_SELECT_HOSTED_H_

#include <string>
#include <string_view>
#include <vector>

#include "runtime/select/host.h"
#include "runtime/select/selector_list.h"

namespace callspan::select {

// malloc and the file system.
const Host& SystemHost();

// The name that reports print, such as `db::Table::get`. As a selector it matches the symbol.
std::string ShortName(std::string_view symbol);

// The demangled symbol. If that is too large, the short name; if not mangled, the symbol.
std::string Signature(std::string_view symbol);

struct Scope {
  std::string name;
  bool is_class;  // False if the symbol does not tell.
};

// The scopes that the short name shows, the outermost first. A lambda or a member of a local class
// has those of the function around it.
std::vector<Scope> ScopesOf(std::string_view symbol);

class Selectors {
 public:
  Selectors() = default;
  Selectors(Selectors&& other) noexcept : list_(other.list_) { other.list_ = {}; }
  Selectors& operator=(Selectors&& other) noexcept {
    std::swap(list_, other.list_);
    return *this;
  }
  ~Selectors() { list_.Release(SystemHost()); }

  // Adds the selectors in `value`. Returns an empty string, or what is wrong.
  [[nodiscard]] std::string Parse(std::string_view value);

  // False if every value was blank. A list that is set may have no selector, and matches nothing.
  bool is_set() const { return list_.is_set(); }
  bool Matches(std::string_view symbol, std::string_view file = {}, std::string_view module = {});

  // The selectors that have matched nothing so far, as they were written.
  std::vector<std::string> Unmatched() const;
  // The paths of the @FILEs that were read.
  std::vector<std::string> Files() const;

  SelectorList& list() { return list_; }

 private:
  SelectorList list_;
};

}  // namespace callspan::select

#endif  // CALLSPAN_RUNTIME_SELECT_SELECT_HOSTED_H_
