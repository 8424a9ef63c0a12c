// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TESTS_SUPPORT_TEMP_DIR_H_
#define CALLSPAN_TESTS_SUPPORT_TEMP_DIR_H_

#include <string>
#include <string_view>
#include <vector>

namespace callspan::test {

// A new directory that is removed with all it holds. Names are relative to it, or absolute.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const std::string& path() const { return path_; }
  std::string Path(std::string_view name) const;

  // Creates the file and its parent folders, and returns its path.
  std::string Write(std::string_view name, std::string_view contents) const;
  std::string Read(std::string_view name) const;
  bool Exists(std::string_view name) const;
  // The sorted names in `folder` that end in `suffix`.
  std::vector<std::string> List(std::string_view suffix = "", std::string_view folder = "") const;

 private:
  std::string path_;
};

// Throws if the file cannot be read, which fails the test.
std::string ReadFile(const std::string& path);

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_SUPPORT_TEMP_DIR_H_
