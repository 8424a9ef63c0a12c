// SPDX-License-Identifier: Apache-2.0
#include "tools/run/link_server.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "runtime/format/file.h"
#include "tools/base/text.h"
#include "tools/recording/liveness.h"
#include "tools/run/output_names.h"
#include "tools/run/run_environment.h"

namespace callspan {

LinkServer::LinkServer(const RunOutput& output, SayFunction say) : output_(output), say_(say) {
  std::random_device random;
  std::uniform_int_distribution<uint64_t> any;
  struct stat errors{};
  fstat(STDERR_FILENO, &errors);
  link_ = {static_cast<uint64_t>(getpid()),
           any(random),
           any(random),
           any(random),
           errors.st_dev,
           errors.st_ino};
  // If this fails, a process that needs the socket says that it cannot record.
  socket_ = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  const format::RunAddress address(link_.name);
  if (bind(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0) Finish();
  SetVariable(
      format::Variable::kRunLink,
      absl::StrCat(link_.pid, " ", link_.name, " ", link_.request_key, " ", link_.reply_key, " ",
                   link_.error_device, " ", link_.error_inode, " ", output.OutVariable()));
}

void LinkServer::Start() {
  if (socket_ < 0) return;
  try {
    thread_ = std::thread([this] {
      while (ServeOne()) {
      }
    });
  } catch (const std::system_error&) {
    // The limit on processes is reached. Requests must fail, not wait.
    Finish();
  }
}

uint64_t LinkServer::Finish() {
  finishing_ = true;
  shutdown(socket_, SHUT_RD);
  if (thread_.joinable()) thread_.join();
  close(std::exchange(socket_, -1));
  // A process that found no room in its file cannot remove it.
  for (const std::string& path : std::exchange(created_, {})) {
    std::error_code absent;
    if (std::filesystem::is_empty(path, absent) && !IsLocked(path)) unlink(path.c_str());
  }
  return unrecorded_;
}

bool LinkServer::ServeOne() {
  format::RunRequest request = {};
  char line[2 * PATH_MAX];
  iovec pieces[] = {{&request, sizeof(request)}, {line, sizeof(line)}};
  msghdr message = {};
  message.msg_iov = pieces;
  message.msg_iovlen = std::size(pieces);
  format::PassedDescriptor passed;
  passed.AttachTo(message);
  const ssize_t size = recvmsg(socket_, &message, MSG_CMSG_CLOEXEC);
  if (size < 0) return errno == EINTR;
  const absl::Cleanup closer = [&] { close(passed.descriptor); };
  if (size == 0) return !finishing_;
  if (static_cast<size_t>(size) < sizeof(request) || request.key != link_.request_key) return true;
  switch (request.kind) {
    case format::RunRequest::Kind::kSay:
      say_(Printable(std::string(line, size - sizeof(request))));
      break;
    case format::RunRequest::Kind::kCreateFile:
      CreateFile(request.pid, passed.descriptor);
      break;
    case format::RunRequest::Kind::kUnrecorded:
      ++unrecorded_;
      break;
  }
  return true;
}

void LinkServer::CreateFile(uint32_t pid, int reply_socket) {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::absolute(output_.parts_dir(), ignored);
  absl::StatusOr<std::string> path =
      ReserveFile(folder / absl::StrCat(format::kFilePrefix, pid, format::kFileExtension), pid);
  if (!path.ok()) return;
  created_.push_back(*path);
  format::PassedDescriptor passed = {.descriptor =
                                         open(path->c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC)};
  flock(passed.descriptor, LOCK_EX | LOCK_NB);
  iovec pieces[] = {{&link_.reply_key, sizeof(link_.reply_key)}, {path->data(), path->size()}};
  msghdr message = {};
  message.msg_iov = pieces;
  message.msg_iovlen = std::size(pieces);
  passed.AttachTo(message);
  sendmsg(reply_socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT);
  close(passed.descriptor);
}

}  // namespace callspan
