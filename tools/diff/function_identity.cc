// SPDX-License-Identifier: Apache-2.0
#include "tools/diff/function_identity.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "tools/base/text.h"
#include "tools/profile/function_table.h"
#include "tools/profile/labels.h"

namespace callspan {
namespace {

// Without the compiler's suffixes, such as ".isra.0" and ".llvm.4711".
std::string Stem(const Function& function) {
  return function.is_span ? function.symbol : function.symbol.substr(0, function.symbol.find('.'));
}

std::string FolderAndName(const std::string& path) {
  return BaseName(path.substr(0, path.rfind('/'))) + "/" + BaseName(path);
}

// From the strictest to the loosest.
constexpr std::string (*kKeys[])(const Function&) = {
    [](const Function& f) { return absl::StrCat(f.symbol, "\n", f.file, "\n", f.module); },
    [](const Function& f) { return absl::StrCat(f.symbol, "\n", FolderAndName(f.file)); },
    [](const Function& f) { return absl::StrCat(Stem(f), "\n", BaseName(f.file)); },
    [](const Function& f) { return absl::StrCat(Stem(f), "\n", BaseName(f.module)); },
    Stem,
    [](const Function& f) { return absl::StrCat(f.name, "\n", BaseName(f.file)); },
    [](const Function& f) { return f.name; },
};

}  // namespace

std::vector<FunctionId> FunctionIdentities::Add(const std::vector<Function>& functions) {
  std::vector<FunctionId> ids;
  for (const Function& function : functions) {
    const auto known = exact_.find(IdentityOf(function));
    ids.push_back(known == exact_.end() ? kNoFunction : known->second);
  }
  for (const KeyOf key_of : kKeys) MatchBy(key_of, functions, ids);
  for (size_t i = 0; i < ids.size(); ++i) {
    if (ids[i] == kNoFunction) {
      ids[i] = static_cast<FunctionId>(known_.size());
      known_.emplace_back();
      builds_.emplace_back();
    }
    known_[ids[i]] = functions[i];
    const bool added = exact_.try_emplace(IdentityOf(functions[i]), ids[i]).second;
    if (added && !functions[i].build_id.empty()) builds_[ids[i]].push_back(functions[i].build_id);
  }
  return ids;
}

void FunctionIdentities::MatchBy(KeyOf key_of, const std::vector<Function>& functions,
                                 std::vector<FunctionId>& ids) const {
  struct Candidates {
    std::vector<size_t> added;
    std::vector<FunctionId> known;
  };
  absl::flat_hash_map<std::string, Candidates> by_key;
  std::vector<bool> taken(known_.size());
  for (size_t i = 0; i < ids.size(); ++i) {
    if (ids[i] != kNoFunction) {
      taken[ids[i]] = true;
    } else if (!functions[i].symbol.empty()) {
      by_key[key_of(functions[i])].added.push_back(i);
    }
  }
  for (FunctionId id{}; id < known_.size() && !by_key.empty(); ++id) {
    if (taken[id]) continue;
    const auto candidates = by_key.find(key_of(known_[id]));
    if (candidates != by_key.end()) candidates->second.known.push_back(id);
  }
  for (const auto& [key, candidates] : by_key) {
    if (candidates.added.size() != 1 || candidates.known.size() != 1) continue;
    const Function& function = functions[candidates.added[0]];
    const FunctionId id = candidates.known[0];
    // Within a build, two functions of one name are two functions, even if no run calls both.
    if (std::ranges::count(builds_[id], function.build_id) == 0) ids[candidates.added[0]] = id;
  }
}

std::vector<Function> FunctionIdentities::Take() && {
  AssignLabels(known_);
  return std::move(known_);
}

}  // namespace callspan
