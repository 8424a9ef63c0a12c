// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TESTS_RUNTIME_SUPPORT_SESSIONS_FIXTURE_H_
#define CALLSPAN_TESTS_RUNTIME_SUPPORT_SESSIONS_FIXTURE_H_

#include <string>
#include <vector>

#include "tests/support/end_to_end.h"

namespace callspan::test {

class SessionsFixture : public EndToEndTest {
 protected:
  // `program` is a path under tests/runtime.
  std::string Build(const std::string& program, const Strings& flags = {}) const {
    return CompileFile(SourcePath("tests/runtime/" + program),
                       Strings{"-pthread", "-I" + SourcePath("")} + flags);
  }

  // The program must succeed.
  Outcome Run(const Strings& arguments, const Strings& variables = {}) const {
    return Succeed(arguments, Strings{"CALLSPAN_OUT=" + dir().Path(kRecording)} + variables);
  }

  std::vector<Json> Sessions(const std::string& file = kRecording) const {
    return Query({"sessions", file})["sessions"].Items();
  }

  std::vector<Json> Calls(const std::string& function, const std::string& file = kRecording) const {
    return Query({"calls", "--function", function, file})["calls"].Items();
  }

  int64_t SessionCount() const {
    return Query({"sessions", "--limit=1", kRecording})["percentiles"]["count"].Int();
  }

  static int CountFlagged(const std::vector<Json>& calls, const std::string& flag) {
    int count = 0;
    for (const Json& call : calls) count += call[flag].Bool() ? 1 : 0;
    return count;
  }
};

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_RUNTIME_SUPPORT_SESSIONS_FIXTURE_H_
