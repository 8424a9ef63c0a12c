// SPDX-License-Identifier: Apache-2.0
// Which types have values that can be recorded, and the signature that describes a function's.
#ifndef CALLSPAN_PLUGIN_POLICY_SIGNATURE_H_
#define CALLSPAN_PLUGIN_POLICY_SIGNATURE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/format/values.h"

namespace callspan::policy {

using format::ValueShape;
using format::ValueType;

// An argument or a result, as the source declares it. By default, of a type that is not recorded.
struct SourceValue {
  static SourceValue None();
  // Not recorded if it is wider than a word.
  static SourceValue Number(ValueType type, uint64_t bytes);
  static SourceValue Pointer(bool to_char);
  // `name` has its namespaces and template arguments. Only the standard strings are recorded.
  static SourceValue Class(std::string_view name);
  // Shows what it refers to if that is recorded, and else its address.
  static SourceValue ReferenceTo(SourceValue target);

  // For one that is declared by value, but that the caller leaves in memory.
  void PassInMemory();

  ValueShape shape = {ValueType::kOpaque, '0', format::kByValue};
  std::string name = {};
  std::vector<std::pair<std::string, uint64_t>> enumerators = {};  // Signed ones are extended.
};

// Leaves out the arguments past format::kMaxArguments, and names those that have no name.
std::string SignatureOf(const SourceValue& result, const std::vector<SourceValue>& arguments);

// That of the result, then those of the arguments.
std::vector<ValueShape> ShapesIn(std::string_view signature);

// Whether the argument is one that the compiler adds to constructors and destructors.
bool IsHiddenArgument(std::string_view name);

}  // namespace callspan::policy

#endif  // CALLSPAN_PLUGIN_POLICY_SIGNATURE_H_
