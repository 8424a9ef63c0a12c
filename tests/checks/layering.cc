// SPDX-License-Identifier: Apache-2.0
#include "tests/checks/layering.h"

#include <algorithm>
#include <set>
#include <utility>

namespace callspan::test {
namespace {

using Faults = std::vector<std::string>;
using Names = std::set<std::string>;
using Graph = std::map<std::string, Names>;

std::string FolderOf(const std::string& file) { return file.substr(0, file.rfind('/')); }
std::string ModuleOf(const std::string& file) { return file.substr(0, file.rfind('.')); }

void AddReachable(const Graph& graph, const std::string& from, Names& reached) {
  const auto edges = graph.find(from);
  if (edges == graph.end()) return;
  for (const std::string& to : edges->second) {
    if (reached.insert(to).second) AddReachable(graph, to, reached);
  }
}

// Each entry holds all the members of a group in which every one depends on every other.
using Cycles = std::set<Names>;

Cycles CyclesOf(const Graph& graph) {
  Graph reachable;
  for (const auto& [from, edges] : graph) AddReachable(graph, from, reachable[from]);
  Cycles cycles;
  for (const auto& [from, reached] : reachable) {
    Names members;
    for (const std::string& to : reached) {
      if (reachable.contains(to) && reachable.at(to).contains(from)) members.insert(to);
    }
    if (members.size() > 1) cycles.insert(std::move(members));
  }
  return cycles;
}

std::string Listed(const Names& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ", ") + name;
  return text;
}

bool Allows(const Layer& layer, const std::string& outside_header) {
  return std::ranges::any_of(
      layer.outside, [&](const std::string& prefix) { return outside_header.starts_with(prefix); });
}

// True for a header that belongs to no library in the table: one of C or POSIX.
bool IsSystemHeader(const Layers& layers, const std::string& header) {
  if (std::ranges::any_of(layers, [&](const auto& row) { return Allows(row.second, header); })) {
    return false;
  }
  const size_t slash = header.find('/');
  return header.ends_with(".h") &&
         (slash == std::string::npos ||
          Names{"asm", "gnu", "linux", "sys"}.contains(header.substr(0, slash)));
}

bool MayInclude(const Includes& sources, const Layers& layers, const std::string& file,
                const std::string& header) {
  const Layer& layer = layers.at(FolderOf(file));
  if (sources.contains(header)) {
    return FolderOf(header) == FolderOf(file) ||
           std::ranges::any_of(layer.project, [&](const std::string& allowed) {
             return allowed == header || allowed == FolderOf(header);
           });
  }
  // These need no library at link time.
  if (Names{"initializer_list", "new", "type_traits", "utility"}.contains(header)) return true;
  const bool is_cxx = header.find_first_of("./") == std::string::npos;
  // These wrap the runtime's code for the plugin and the tools, and are not linked into it.
  if (is_cxx && ModuleOf(file).ends_with("_hosted")) return true;
  return IsSystemHeader(layers, header) || Allows(layer, header) || (is_cxx && Allows(layer, kCxx));
}

void CheckRows(const Includes& sources, const Layers& layers, Faults& faults) {
  Names folders;
  for (const auto& [file, headers] : sources) folders.insert(FolderOf(file));
  for (const std::string& folder : folders) {
    if (!layers.contains(folder)) faults.push_back(folder + " has no row");
  }
  Graph graph;
  for (const auto& [folder, layer] : layers) {
    if (!folders.contains(folder)) faults.push_back(folder + " has a row but no sources");
    for (const std::string& allowed : layer.project) {
      const std::string other = sources.contains(allowed) ? FolderOf(allowed) : allowed;
      if (!folders.contains(other)) {
        faults.push_back(folder + " is allowed " + allowed + ", which does not exist");
      }
      graph[folder].insert(other);
    }
  }
  for (const Names& cycle : CyclesOf(graph)) {
    faults.push_back("the rows of these folders form a cycle: " + Listed(cycle));
  }
}

void CheckIncludes(const Includes& sources, const Layers& layers, Faults& faults) {
  for (const auto& [file, headers] : sources) {
    if (!layers.contains(FolderOf(file))) continue;
    for (const std::string& header : headers) {
      if (!MayInclude(sources, layers, file, header)) {
        faults.push_back(file + " may not include " + header);
      }
    }
  }
}

void CheckModules(const Includes& sources, Faults& faults) {
  Graph graph;
  for (const auto& [file, headers] : sources) {
    for (const std::string& header : headers) {
      if (sources.contains(header)) graph[ModuleOf(file)].insert(ModuleOf(header));
    }
  }
  for (const Names& cycle : CyclesOf(graph)) {
    faults.push_back("these modules form a cycle: " + Listed(cycle));
  }
}

}  // namespace

Faults LayeringFaults(const Includes& sources, const Layers& layers) {
  Faults faults;
  CheckRows(sources, layers, faults);
  CheckIncludes(sources, layers, faults);
  CheckModules(sources, faults);
  return faults;
}

}  // namespace callspan::test
