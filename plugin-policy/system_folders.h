// SPDX-License-Identifier: Apache-2.0
// Parts of the paths of the system's headers. Debug information does not say which those are.
#ifndef CALLSPAN_PLUGIN_POLICY_SYSTEM_FOLDERS_H_
#define CALLSPAN_PLUGIN_POLICY_SYSTEM_FOLDERS_H_

#include <string_view>

namespace callspan::policy {

// The compilers' own headers, and the C++ library's.
inline constexpr std::string_view kCompilerFolders[] = {"/include/c++/", "/lib/clang/", "/lib/gcc/",
                                                        "/lib/gcc-cross/"};

// The headers of installed libraries.
inline constexpr std::string_view kLibraryFolders[] = {"/usr/include/", "/usr/local/include/",
                                                       "-linux-gnu/include/"};

// Those among them that hold the C library's inline functions.
inline constexpr std::string_view kCInlineFolders[] = {"/usr/include/bits/", "-linux-gnu/bits/",
                                                       "-linux-gnu/include/bits/"};

}  // namespace callspan::policy

#endif  // CALLSPAN_PLUGIN_POLICY_SYSTEM_FOLDERS_H_
