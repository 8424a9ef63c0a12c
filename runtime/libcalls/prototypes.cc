// SPDX-License-Identifier: Apache-2.0
#include "runtime/libcalls/prototypes.h"

#include "runtime/select/text.h"

namespace callspan::runtime {
namespace {

// One line of a signature each. A buffer is a POINTER, since it need not hold a string.
#define NOTHING "v0-\n"
#define INT(name) "i4-" #name "\n"
#define UNSIGNED(name) "u4-" #name "\n"
#define LONG(name) "i8-" #name "\n"
#define SIZE(name) "u8-" #name "\n"
#define FLOAT(name) "f4-" #name "\n"
#define DOUBLE(name) "f8-" #name "\n"
#define POINTER(name) "p8-" #name "\n"
#define STRING(name) "s8-" #name "\n"

struct Prototype {
  const char* symbols;  // With a space after each but the last.
  const char* signature;
};

// A function for _FORTIFY_SOURCE is listed with its plain form if it only adds arguments at the
// end.
constexpr Prototype kPrototypes[] = {
    // Memory.
    {"malloc valloc _Znwm _Znam", POINTER() SIZE(size)},
    {"calloc", POINTER() SIZE(count) SIZE(size)},
    {"realloc", POINTER() POINTER(pointer) SIZE(size)},
    {"reallocarray", POINTER() POINTER(pointer) SIZE(count) SIZE(size)},
    {"aligned_alloc memalign", POINTER() SIZE(alignment) SIZE(size)},
    {"posix_memalign", INT() POINTER(out) SIZE(alignment) SIZE(size)},
    {"free _ZdlPv _ZdaPv", NOTHING POINTER(pointer)},
    {"_ZdlPvm _ZdaPvm", NOTHING POINTER(pointer) SIZE(size)},
    {"mmap mmap64",
     POINTER() POINTER(address) SIZE(size) INT(protection) INT(flags) INT(fd) LONG(offset)},
    {"munmap mlock munlock", INT() POINTER(address) SIZE(size)},
    {"mprotect", INT() POINTER(address) SIZE(size) INT(protection)},
    {"madvise", INT() POINTER(address) SIZE(size) INT(advice)},
    {"msync", INT() POINTER(address) SIZE(size) INT(flags)},
    {"memcpy memmove mempcpy __memcpy_chk __memmove_chk",
     POINTER() POINTER(to) POINTER(from) SIZE(size)},
    {"memset memchr memrchr __memset_chk", POINTER() POINTER(pointer) INT(byte) SIZE(size)},
    {"memcmp bcmp", INT() POINTER(a) POINTER(b) SIZE(size)},
    {"qsort", NOTHING POINTER(base) SIZE(count) SIZE(size) POINTER(compare)},
    {"bsearch", POINTER() POINTER(key) POINTER(base) SIZE(count) SIZE(size) POINTER(compare)},
    // Strings.
    {"strlen", SIZE() STRING(string)},
    {"strnlen", SIZE() STRING(string) SIZE(size)},
    {"strcmp strcasecmp strcoll", INT() STRING(a) STRING(b)},
    {"strncmp strncasecmp", INT() STRING(a) STRING(b) SIZE(size)},
    {"strcpy stpcpy strcat __strcpy_chk __strcat_chk", POINTER() POINTER(to) STRING(from)},
    {"strncpy strncat __strncpy_chk", POINTER() POINTER(to) STRING(from) SIZE(size)},
    {"strdup", POINTER() STRING(string)},
    {"strndup", POINTER() STRING(string) SIZE(size)},
    {"strchr strrchr", STRING() STRING(string) INT(character)},
    {"strstr strcasestr", STRING() STRING(string) STRING(part)},
    {"strpbrk strtok strtok_r", STRING() STRING(string) STRING(characters)},
    {"strspn strcspn", SIZE() STRING(string) STRING(characters)},
    {"atoi", INT() STRING(string)},
    {"atol atoll", LONG() STRING(string)},
    {"atof", DOUBLE() STRING(string)},
    {"strtol strtoll __isoc23_strtol __isoc23_strtoll",
     LONG() STRING(string) POINTER(end) INT(base)},
    {"strtoul strtoull __isoc23_strtoul __isoc23_strtoull",
     SIZE() STRING(string) POINTER(end) INT(base)},
    {"strtod", DOUBLE() STRING(string) POINTER(end)},
    {"strerror", STRING() INT(error)},
    // Streams.
    {"fopen fopen64 popen", POINTER() STRING(path) STRING(mode)},
    {"fdopen", POINTER() INT(fd) STRING(mode)},
    {"fclose pclose fflush fgetc getc fileno", INT() POINTER(stream)},
    {"fread fwrite", SIZE() POINTER(buffer) SIZE(size) SIZE(count) POINTER(stream)},
    {"fgets", STRING() POINTER(buffer) INT(size) POINTER(stream)},
    {"getline", LONG() POINTER(line) POINTER(capacity) POINTER(stream)},
    {"fputs", INT() STRING(string) POINTER(stream)},
    {"fputc putc", INT() INT(character) POINTER(stream)},
    {"puts", INT() STRING(string)},
    {"putchar", INT() INT(character)},
    {"fseek fseeko fseeko64", INT() POINTER(stream) LONG(offset) INT(whence)},
    {"ftell ftello ftello64", LONG() POINTER(stream)},
    {"printf vprintf", INT() STRING(format)},
    {"fprintf vfprintf", INT() POINTER(stream) STRING(format)},
    {"sprintf vsprintf", INT() POINTER(buffer) STRING(format)},
    {"snprintf vsnprintf", INT() POINTER(buffer) SIZE(size) STRING(format)},
    {"__printf_chk", INT() INT(flag) STRING(format)},
    {"__fprintf_chk __vfprintf_chk", INT() POINTER(stream) INT(flag) STRING(format)},
    {"__snprintf_chk __vsnprintf_chk",
     INT() POINTER(buffer) SIZE(size) INT(flag) SIZE(room) STRING(format)},
    {"sscanf __isoc99_sscanf __isoc23_sscanf", INT() STRING(string) STRING(format)},
    // Files.
    {"open open64 __open_2 __open64_2", INT() STRING(path) INT(flags)},
    {"openat openat64 unlinkat", INT() INT(directory) STRING(path) INT(flags)},
    {"creat creat64 mkdir chmod", INT() STRING(path) UNSIGNED(mode)},
    {"access", INT() STRING(path) INT(mode)},
    {"close dup fsync fdatasync isatty", INT() INT(fd)},
    {"dup2", INT() INT(fd) INT(new_fd)},
    {"read write __read_chk", LONG() INT(fd) POINTER(buffer) SIZE(size)},
    {"pread pwrite pread64 pwrite64 __pread_chk __pread64_chk",
     LONG() INT(fd) POINTER(buffer) SIZE(size) LONG(offset)},
    {"readv writev", LONG() INT(fd) POINTER(pieces) INT(count)},
    {"sendfile sendfile64", LONG() INT(to) INT(from) POINTER(offset) SIZE(size)},
    {"lseek lseek64", LONG() INT(fd) LONG(offset) INT(whence)},
    {"ftruncate ftruncate64", INT() INT(fd) LONG(size)},
    {"fcntl fcntl64 flock", INT() INT(fd) INT(command)},
    {"ioctl", INT() INT(fd) SIZE(request)},
    {"stat stat64 lstat lstat64", INT() STRING(path) POINTER(status)},
    {"fstat fstat64", INT() INT(fd) POINTER(status)},
    {"unlink remove rmdir chdir", INT() STRING(path)},
    {"rename link symlink", INT() STRING(from) STRING(to)},
    {"readlink", LONG() STRING(path) POINTER(buffer) SIZE(size)},
    {"realpath", STRING() STRING(path) POINTER(buffer)},
    {"opendir", POINTER() STRING(path)},
    {"readdir readdir64", POINTER() POINTER(directory)},
    {"closedir", INT() POINTER(directory)},
    // Sockets.
    {"socket", INT() INT(domain) INT(type) INT(protocol)},
    {"bind connect", INT() INT(fd) POINTER(address) UNSIGNED(size)},
    {"listen", INT() INT(fd) INT(backlog)},
    {"accept accept4", INT() INT(fd) POINTER(address)},
    {"shutdown", INT() INT(fd) INT(how)},
    {"send recv sendto recvfrom", LONG() INT(fd) POINTER(buffer) SIZE(size) INT(flags)},
    {"sendmsg recvmsg", LONG() INT(fd) POINTER(message) INT(flags)},
    {"setsockopt getsockopt", INT() INT(fd) INT(level) INT(option)},
    {"getaddrinfo", INT() STRING(host) STRING(service)},
    {"poll", INT() POINTER(fds) SIZE(count) INT(timeout)},
    {"select", INT() INT(count)},
    {"epoll_wait epoll_pwait", INT() INT(fd) POINTER(events) INT(count) INT(timeout)},
    {"epoll_ctl", INT() INT(epoll) INT(operation) INT(fd)},
    // Processes, threads and time.
    {"getenv secure_getenv", STRING() STRING(name)},
    {"setenv", INT() STRING(name) STRING(value) INT(overwrite)},
    {"unsetenv", INT() STRING(name)},
    {"system", INT() STRING(command)},
    {"execv execve execvp", INT() STRING(path)},
    {"exit _exit", NOTHING INT(status)},
    {"fork getpid gettid sched_yield rand", INT()},
    {"kill", INT() INT(pid) INT(signal)},
    {"waitpid", INT() INT(pid) POINTER(status) INT(options)},
    {"dlopen", POINTER() STRING(path) INT(flags)},
    {"dlsym", POINTER() POINTER(handle) STRING(name)},
    {"sleep", UNSIGNED() UNSIGNED(seconds)},
    {"usleep", INT() UNSIGNED(microseconds)},
    {"nanosleep", INT() POINTER(duration)},
    {"clock_gettime", INT() INT(clock) POINTER(time)},
    {"time random", LONG()},
    {"pthread_create",
     INT() POINTER(thread) POINTER(attributes) POINTER(routine) POINTER(argument)},
    {"pthread_join pthread_detach", INT() POINTER(thread)},
    {"pthread_mutex_lock pthread_mutex_trylock pthread_mutex_unlock", INT() POINTER(mutex)},
    {"pthread_rwlock_rdlock pthread_rwlock_wrlock pthread_rwlock_unlock", INT() POINTER(lock)},
    {"pthread_cond_wait pthread_cond_timedwait", INT() POINTER(condition) POINTER(mutex)},
    {"pthread_cond_signal pthread_cond_broadcast", INT() POINTER(condition)},
    {"sem_wait sem_trywait sem_post", INT() POINTER(semaphore)},
    // Mathematics.
    {"sin cos tan asin acos atan tanh exp exp2 log log2 log10 sqrt cbrt floor ceil round",
     DOUBLE() DOUBLE(x)},
    {"sinf cosf tanf tanhf expf logf sqrtf floorf ceilf roundf", FLOAT() FLOAT(x)},
    {"pow fmod hypot", DOUBLE() DOUBLE(x) DOUBLE(y)},
    {"powf fmodf", FLOAT() FLOAT(x) FLOAT(y)},
    {"atan2", DOUBLE() DOUBLE(y) DOUBLE(x)},
    {"ldexp", DOUBLE() DOUBLE(x) INT(exponent)},
};

}  // namespace

const char* LibrarySignature(const char* symbol) {
  const select::Text wanted = symbol;
  for (const Prototype& prototype : kPrototypes) {
    for (select::Text rest = prototype.symbols; !rest.empty();
         rest = rest.From(rest.Find(' ') + 1)) {
      if (rest.First(rest.Find(' ')) == wanted) return prototype.signature;
    }
  }
  return nullptr;
}

}  // namespace callspan::runtime
