// A message is its number of fields, and then each field's length and bytes. Numbers have 64 bits.
#include "build_client.hpp"

#include "api.hpp"

#include <array>
#include <cerrno>
#include <cstdint>
#include <mutex>
#include <spawn.h>
#include <stdexcept>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace pyjm::driver {
namespace {

class build_server {
public:
  build_server() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw std::runtime_error("there is no socket for the build server");
    const std::string python = setting("PYTHON");
    std::array<const char *, 5> words{python.c_str(), "-P", "-m", "pyjm._simulator.build_server"};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
    // So that nobody who reads the program's output waits for the server too.
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    const int error = posix_spawn(&process_, words[0], &files, nullptr,
                                  const_cast<char *const *>(words.data()), environ);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    socket_ = ends[0];
    if (error == 0) return;
    close(socket_);
    throw std::runtime_error("the build server does not start with the Python '" + python + "'");
  }
  ~build_server() {
    close(socket_); // at which it ends
    waitpid(process_, nullptr, 0);
  }
  build_server(const build_server &) = delete;
  build_server &operator=(const build_server &) = delete;

  const pid_t owner = getpid(); // a forked child starts a server of its own

  std::vector<std::string> ask(const std::vector<std::string> &request) {
    send_number(request.size());
    for (const std::string &field : request) {
      send_number(field.size());
      send_bytes(field.data(), field.size());
    }
    std::vector<std::string> reply(receive_number());
    for (std::string &field : reply) {
      field.resize(receive_number());
      receive_bytes(field.data(), field.size());
    }
    return reply;
  }

private:
  template <typename Step> static void repeat_until(std::size_t bytes, Step step) {
    for (std::size_t done = 0; done < bytes;) {
      const ssize_t more = step(done);
      if (more > 0) done += more;
      else if (more == 0 || errno != EINTR) throw std::runtime_error("the build server has ended");
    }
  }
  void send_bytes(const void *place, std::size_t bytes) const {
    repeat_until(bytes, [&](std::size_t done) {
      return send(socket_, static_cast<const char *>(place) + done, bytes - done, MSG_NOSIGNAL);
    });
  }
  void receive_bytes(void *place, std::size_t bytes) const {
    repeat_until(bytes, [&](std::size_t done) {
      return recv(socket_, static_cast<char *>(place) + done, bytes - done, 0);
    });
  }
  void send_number(std::uint64_t number) const { send_bytes(&number, sizeof number); }
  std::uint64_t receive_number() const {
    std::uint64_t number = 0;
    receive_bytes(&number, sizeof number);
    return number;
  }

  int socket_ = -1;
  pid_t process_ = 0;
};

} // namespace

std::vector<std::string> ask_build_server(const std::vector<std::string> &request) {
  static std::mutex mutex;
  static build_server *server = nullptr; // not destroyed at exit, when a thread may be using it
  const std::lock_guard lock(mutex);
  if (server == nullptr || server->owner != getpid()) server = new build_server;
  try {
    return server->ask(request);
  } catch (...) { // the next build starts another
    delete server;
    server = nullptr;
    throw;
  }
}

} // namespace pyjm::driver
