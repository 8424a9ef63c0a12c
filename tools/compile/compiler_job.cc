// SPDX-License-Identifier: Apache-2.0
#include "tools/compile/compiler_job.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "tools/compile/response_files.h"

namespace callspan {
namespace {

// Options whose value is the next word, which must not be taken for an input or an option.
constexpr absl::string_view kTakeNextWord =
    "-A -B -D -F -G -I -J -L -MF -MJ -MQ -MT -T -Tbss -Tdata -Ttext -U -Xanalyzer -Xassembler "
    "-Xclang -Xcuda-ptxas -Xopenmp-target -Xpreprocessor -arch -aux-info -cxx-isystem "
    "-dependency-dot -dependency-file -dumpbase -dumpbase-ext -dumpdir -e "
    "-fdebug-compilation-dir -gcc-toolchain -idirafter -iframework -imacros -imultilib -include "
    "-include-pch -iprefix -iquote -isysroot -isystem -isystem-after -ivfsoverlay -iwithprefix "
    "-iwithprefixbefore -iwithsysroot -mllvm -resource-dir -rpath -serialize-diagnostics -specs "
    "-target -u -working-directory -wrapper -z --config --define-macro --include "
    "--include-directory --library-directory --param --serialize-diagnostics --std --sysroot";

constexpr absl::string_view kStopBeforeLinking =
    "-c -S -E -M -MM -r -fsyntax-only -emit-ast --emit-static-lib --analyze --assemble --compile "
    "--precompile "
    "--preprocess --dependencies --user-dependencies";

enum class Input { kSource, kHeader, kPreprocessed, kOther };

bool IsOneOf(absl::string_view word, absl::string_view list) {
  for (const absl::string_view entry : absl::StrSplit(list, ' ')) {
    if (entry == word) return true;
  }
  return false;
}

// Linkers take a long option with one dash or two, and GNU ld any start of it that is its own.
bool IsPartialLinkOption(absl::string_view word) {
  if (IsOneOf(word, "-r -i -Ur --Ur")) return true;
  if (!absl::ConsumePrefix(&word, "--") && !absl::ConsumePrefix(&word, "-")) return false;
  return absl::StartsWith(word, "relo") && absl::StartsWith("relocatable", word);
}

// Fortran counts as preprocessed: it gets probes, and has no use for the API's header.
Input InputOfLanguage(absl::string_view language) {
  if (IsOneOf(language, "f77 f77-cpp-input f95 f95-cpp-input")) return Input::kPreprocessed;
  if (absl::EndsWith(language, "-header")) return Input::kHeader;
  if (absl::EndsWith(language, "cpp-output") || language == "ir") return Input::kPreprocessed;
  return IsOneOf(language, "c c++ c++-module") ? Input::kSource : Input::kOther;
}

Input InputOfName(absl::string_view path) {
  const size_t dot = path.rfind('.');
  const absl::string_view extension = dot == absl::string_view::npos ? "" : path.substr(dot + 1);
  if (IsOneOf(extension, "c cc cp cpp cxx c++ C CC CPP CXX C++ cppm ccm cxxm c++m")) {
    return Input::kSource;
  }
  if (IsOneOf(extension, "h hh hp hpp hxx h++ H HPP tcc")) return Input::kHeader;
  if (IsOneOf(absl::AsciiStrToLower(extension), "f for ftn fpp f90 f95 f03 f08")) {
    return Input::kPreprocessed;
  }
  return IsOneOf(extension, "i ii ll bc pcm") ? Input::kPreprocessed : Input::kOther;
}

class Classifier {
 public:
  CompilerJob Classify(const Words& words) {
    for (size_t i = 0; i < words.size(); ++i) {
      const std::string& word = words[i];
      if (IsOneOf(word, "-Xlinker --for-linker") && i + 1 < words.size()) {
        TakeLinkerWord(words[++i]);
      } else if (IsOneOf(word, "-o --output -x --language -l") && i + 1 < words.size()) {
        TakeOption(word + words[++i]);
      } else if (IsOneOf(word, kTakeNextWord)) {
        ++i;
      } else if (word.size() > 1 && word[0] == '-') {
        TakeOption(word);
      } else {
        TakeInput(word);
      }
    }
    job_.prints_line_markers = preprocess_only_ && !drops_line_markers_;
    job_.links_c_library = default_libraries_ || names_c_library_;
    if (job_.has_link_input && !stops_before_linking_) {
      job_.link = shared_ ? LinkKind::kSharedLibrary : LinkKind::kExecutable;
    }
    return job_;
  }

 private:
  void TakeInput(absl::string_view path) {
    Input input = language_ == "none" ? InputOfName(path) : InputOfLanguage(language_);
    // Standard input needs -x, unless it is only preprocessed.
    if (path == "-" && language_ == "none") input = Input::kSource;
    job_.compiles |= input != Input::kOther;
    job_.preprocesses |= input == Input::kSource || input == Input::kHeader;
    if (input != Input::kHeader) TakeLinkInput(path);
  }

  void TakeLinkInput(absl::string_view word) {
    job_.has_link_input = true;
    names_c_library_ |=
        word == "-lc" || absl::StrContains(word, "/libc.") || absl::StartsWith(word, "-l:libc.");
    job_.links_runtime |= absl::EndsWith(word, "/libcallspan_stub.a");
    shared_ |= IsOneOf(word, "-shared --shared -Bshareable");
    stops_before_linking_ |= IsPartialLinkOption(word);
  }

  // The linker has response files of its own, and says what is wrong with one.
  void TakeLinkerWord(absl::string_view word) {
    const absl::StatusOr<Expansion> expansion =
        ExpandResponseFiles({std::string(word)}, Pipes::kLeave);
    if (!expansion.ok()) return TakeLinkInput(word);
    for (const std::string& inner : expansion->words) TakeLinkInput(inner);
  }

  // The value, if any, is joined to the option.
  void TakeOption(absl::string_view option) {
    absl::string_view value = option;
    const auto is = [&](absl::string_view prefix) { return absl::ConsumePrefix(&value, prefix); };
    if (is("--output=") || is("--output") || is("-o")) {
      job_.output = std::string(value);
    } else if (is("--language=") || is("--language") || is("-x")) {
      language_ = std::string(value);
    } else if (is("--for-linker=")) {
      TakeLinkerWord(value);
    } else if (absl::StartsWith(option, "-l")) {
      TakeLinkInput(option);
    } else if (is("-fuse-ld=") || is("--ld-path=")) {
      job_.linker = std::string(value.substr(value.find_last_of("/.") + 1));
      if (job_.linker == "ld") job_.linker = "bfd";
    } else if (is("-Wl,")) {
      for (const absl::string_view word : absl::StrSplit(value, ',')) TakeLinkerWord(word);
    } else if (IsOneOf(option, "-m16 -m32 -mx32 -m64")) {
      job_.is_32_bit = option != "-m64";
    }
    stops_before_linking_ |= IsOneOf(option, kStopBeforeLinking);
    preprocess_only_ |= option == "-E";
    drops_line_markers_ |= IsOneOf(option, "-P -M -MM -dM -###");
    shared_ |= IsOneOf(option, "-shared --shared");
    default_libraries_ &= !IsOneOf(option, "-nostdlib -nodefaultlibs -nolibc");
  }

  CompilerJob job_;
  std::string language_ = "none";
  bool stops_before_linking_ = false;
  bool preprocess_only_ = false;
  bool drops_line_markers_ = false;
  bool shared_ = false;
  bool default_libraries_ = true;
  bool names_c_library_ = false;
};

}  // namespace

CompilerJob ClassifyJob(const Words& expanded_words) {
  return Classifier().Classify(expanded_words);
}

}  // namespace callspan
