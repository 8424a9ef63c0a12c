// SPDX-License-Identifier: Apache-2.0
// The end of runtime/format/run_link.h that `callspan run` holds.
#ifndef CALLSPAN_TOOLS_RUN_LINK_SERVER_H_
#define CALLSPAN_TOOLS_RUN_LINK_SERVER_H_

#include <atomic>
#include <cstdint>
#include <string>
#include <thread>
#include <vector>

#include "runtime/format/run_link.h"
#include "tools/run/run_output.h"
#include "tools/run/run_results.h"

namespace callspan {

class LinkServer {
 public:
  // Binds the socket, and sets the variable that leads to it.
  LinkServer(const RunOutput& output, SayFunction say);
  LinkServer(const LinkServer&) = delete;
  LinkServer& operator=(const LinkServer&) = delete;
  ~LinkServer() { Finish(); }

  // Serves on a thread of its own. All signals must be blocked.
  void Start();
  // Serves what has been asked so far, and no more. Returns the number of processes that said that
  // they have no file.
  uint64_t Finish();

 private:
  // Returns false once the socket is shut and empty.
  bool ServeOne();
  void CreateFile(uint32_t pid, int reply_socket);

  const RunOutput& output_;
  const SayFunction say_;
  format::RunLink link_ = {};
  int socket_ = -1;
  std::thread thread_;
  std::atomic<bool> finishing_ = false;
  std::vector<std::string> created_;
  uint64_t unrecorded_ = 0;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RUN_LINK_SERVER_H_
