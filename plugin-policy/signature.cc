// SPDX-License-Identifier: Apache-2.0
#include "plugin-policy/signature.h"

#include <algorithm>

namespace callspan::policy {
namespace {

constexpr size_t kMostEnumerators = 512;

struct StandardString {
  std::string_view prefix;
  ValueType type;
  char place;
};

// A string is always in memory, and a view is passed in registers if there are enough.
constexpr StandardString kStandardStrings[] = {
    {"std::__cxx11::basic_string<char", ValueType::kCharsThenSize, format::kByReference},
    {"std::basic_string_view<char", ValueType::kSizeThenChars, format::kByValue},
    {"std::__1::basic_string<char", ValueType::kLibcxxString, format::kByReference},
    {"std::__1::basic_string_view<char", ValueType::kCharsThenSize, format::kByValue}};

// Another allocator may lie before the fields.
bool HasUsualArguments(std::string_view rest) {
  return (rest.starts_with(',') || rest.starts_with('>')) &&
         (std::ranges::count(rest, ',') < 2 || rest.find(", std::allocator<") != rest.npos ||
          rest.find(", std::__1::allocator<") != rest.npos);
}

std::string LineOf(const SourceValue& value, const std::string& name) {
  std::string line = {static_cast<char>(value.shape.type), value.shape.size, value.shape.place};
  line += name;
  for (size_t i = 0; i < std::min(value.enumerators.size(), kMostEnumerators); ++i)
    line += " " + value.enumerators[i].first + "=" + std::to_string(value.enumerators[i].second);
  return line + "\n";
}

}  // namespace

SourceValue SourceValue::None() { return {{ValueType::kNone, '0', format::kByValue}}; }

SourceValue SourceValue::Number(ValueType type, uint64_t bytes) {
  const uint64_t least = type == ValueType::kFloat ? sizeof(float) : 1;
  if (bytes < least || bytes > sizeof(uint64_t)) return {};
  return {{type, static_cast<char>('0' + bytes), format::kByValue}};
}

SourceValue SourceValue::Pointer(bool to_char) {
  return Number(to_char ? ValueType::kCString : ValueType::kPointer, sizeof(uint64_t));
}

SourceValue SourceValue::Class(std::string_view name) {
  for (const StandardString& known : kStandardStrings) {
    if (name.starts_with(known.prefix) && HasUsualArguments(name.substr(known.prefix.size())))
      return {{known.type, '8', known.place}};
  }
  return {};
}

SourceValue SourceValue::ReferenceTo(SourceValue target) {
  if (target.shape.words() == 0) return Pointer(false);
  target.PassInMemory();
  return target;
}

void SourceValue::PassInMemory() {
  if (shape.words() != 0) shape.place = format::kByReference;
}

std::string SignatureOf(const SourceValue& result, const std::vector<SourceValue>& arguments) {
  std::string signature = LineOf(result, "");
  for (size_t i = 0; i < std::min<size_t>(arguments.size(), format::kMaxArguments); ++i) {
    // The arguments of a pack share a name, to which GCC adds "#N".
    const auto name_of = [](const SourceValue& value) {
      return value.name.substr(0, value.name.find('#'));
    };
    std::string name = name_of(arguments[i]);
    if (name.empty() || std::ranges::count(arguments, name, name_of) > 1)
      name = (name.empty() ? "arg" : name) + std::to_string(i + 1);
    signature += LineOf(arguments[i], name);
  }
  return signature;
}

std::vector<ValueShape> ShapesIn(std::string_view signature) {
  std::vector<ValueShape> shapes;
  for (; !signature.empty(); signature.remove_prefix(signature.find('\n') + 1))
    shapes.push_back({static_cast<ValueType>(signature[0]), signature[1], signature[2]});
  return shapes;
}

bool IsHiddenArgument(std::string_view name) { return name == "__in_chrg" || name == "__vtt_parm"; }

}  // namespace callspan::policy
