// SPDX-License-Identifier: Apache-2.0
// How a process reaches `callspan run`, which does what the process no longer can: create a file
// after a chroot or a change of user, and print after the standard error has gone.
//
// Requests are datagrams to an abstract socket, whose name any user can see, and bind once `run`
// has ended. So each side proves itself with a key from the environment.
#ifndef CALLSPAN_RUNTIME_FORMAT_RUN_LINK_H_
#define CALLSPAN_RUNTIME_FORMAT_RUN_LINK_H_

#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace callspan::format {

// CALLSPAN_RUN_LINK holds these in decimal, each followed by a space, and then the value of
// CALLSPAN_OUT that `run` has set.
struct RunLink {
  uint64_t pid;
  uint64_t name;
  uint64_t request_key;
  uint64_t reply_key;
  uint64_t error_device;  // Of the standard error of `run`.
  uint64_t error_inode;
};

struct RunAddress {
  explicit RunAddress(uint64_t name) {
    for (char& digit : digits) {
      digit = static_cast<char>('a' + name % 16);
      name /= 16;
    }
  }

  sa_family_t family = AF_UNIX;
  char prefix[10] = {'\0', 'c', 'a', 'l', 'l', 's', 'p', 'a', 'n', '-'};
  char digits[16];
};
static_assert(offsetof(RunAddress, prefix) == offsetof(sockaddr_un, sun_path));

struct RunRequest {
  enum class Kind : uint32_t {
    kSay,  // A line follows.
    // Comes with a socket for the reply: the reply key and a path, with that file's descriptor.
    kCreateFile,
    kUnrecorded,  // The process has no file, and no parent's in which to note that.
  };

  uint64_t key;
  Kind kind;
  uint32_t pid;
};

// The control data of a message that carries one descriptor.
struct PassedDescriptor {
  // To send it, or with -1 to receive one.
  void AttachTo(msghdr& message) {
    message.msg_control = this;
    message.msg_controllen = CMSG_LEN(sizeof(descriptor));
  }

  size_t size = CMSG_LEN(sizeof(int));
  int level = SOL_SOCKET;
  int type = SCM_RIGHTS;
  int descriptor = -1;
};
static_assert(offsetof(PassedDescriptor, descriptor) == CMSG_LEN(0));

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_RUN_LINK_H_
