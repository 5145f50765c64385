#include "runner/main_job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "base/environment.hpp"
#include "base/process.hpp"
#include "record/status.hpp"
#include "record/store.hpp"
#include "runner/ctest_labels.hpp"
#include "runner/run_directory.hpp"

namespace cuconform {
namespace fs = std::filesystem;
namespace {

// While it lives, the signals that end a job wait. One that came then ends this process.
class HeldSignals {
 public:
  HeldSignals() {
    ::sigemptyset(&held_);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
      // One that is ignored, as under nohup, stays so.
      struct sigaction action{};
      if (::sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
        ::sigaddset(&held_, signal);
      }
    }
    ::sigprocmask(SIG_BLOCK, &held_, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { release(); }

  void release() const { ::sigprocmask(SIG_SETMASK, &before_, nullptr); }

  // Waits a moment for one, and leaves it pending.
  bool arrived() const {
    constexpr timespec moment{.tv_nsec = 20'000'000};
    const int signal = ::sigtimedwait(&held_, nullptr, &moment);
    return signal > 0 && std::raise(signal) == 0;
  }

 private:
  sigset_t held_{};
  sigset_t before_{};
};

// Where ctest runs: it has the tree's tests, and learns the run's id and directory from the plan.
class TestDirectory {
 public:
  TestDirectory() {
    const std::string temporary = variable("TMPDIR");
    const fs::path parent = fs::absolute(temporary.empty() ? "/tmp" : temporary);
    std::string name = parent / "cuconform.XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) {
      throw InputError(fmt::format("{}: cannot make ctest's directory there: {}; set TMPDIR",
                                   parent.string(), std::generic_category().message(errno)));
    }
    path_ = name;
    append_file(path_ / "CTestCustom.cmake",
                "include(\"$ENV{CUCONFORM_TREE}/CTestCustom.cmake\")\n");
    append_file(path_ / "CTestTestfile.cmake",
                fmt::format("include(\"$ENV{{CUCONFORM_TREE}}/share/cuconform/suite.cmake\")\n"
                            "file(WRITE \"$ENV{{CUCONFORM_SCRATCH}}/id\" \"$ENV{{{}}}\")\n"
                            "file(WRITE \"$ENV{{CUCONFORM_SCRATCH}}/run\" \"$ENV{{{}}}\")\n",
                            RunDirectory::id_variable, RunDirectory::path_variable));
  }
  TestDirectory(const TestDirectory&) = delete;
  TestDirectory& operator=(const TestDirectory&) = delete;
  ~TestDirectory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

  // Nothing if there is none, or if the directory holds an earlier run's.
  std::optional<Run> record() const {
    if (!fs::exists(path_ / "run")) {
      return std::nullopt;
    }
    const fs::path directory = read_file(path_ / "run", max_record_bytes);
    if (std::error_code ignored; !fs::exists(directory / "run.json", ignored)) {
      return std::nullopt;
    }
    Run run = load_run(directory);
    return run.id == read_file(path_ / "id", max_record_bytes) ? std::optional(std::move(run))
                                                               : std::nullopt;
  }

 private:
  fs::path path_;
};

std::map<std::string, std::string> environment_for(const Tree& tree, const JobRequest& request) {
  std::vector<std::string> thresholds{variable("CUCONFORM_THRESHOLDS")};
  std::erase(thresholds, "");
  for (const std::string& file : request.thresholds) {
    if (file.empty() || file.find(':') != std::string::npos) {
      throw InputError(fmt::format("\"{}\": a threshold file needs a path with no colon", file));
    }
    thresholds.push_back(file);
  }
  // The plan resolves relative paths against PWD, which only shells keep true.
  std::map<std::string, std::string> environment{
      {"PWD", fs::current_path()},
      {"CUCONFORM_TREE", tree.root},
      {"CUCONFORM_THRESHOLDS", fmt::format("{}", fmt::join(thresholds, ":"))}};
  if (!request.out.empty()) {
    environment["CUCONFORM_OUT"] = request.out;
  }
  if (request.strict) {
    environment["CUCONFORM_STRICT"] = "1";
  }
  return environment;
}

std::vector<std::string> ctest_command(const fs::path& directory, std::vector<std::string> given) {
  // ctest would put these files in the scratch directory.
  for (std::size_t i = 1; i < given.size(); ++i) {
    if (given[i - 1] == "--output-junit" || given[i - 1] == "--output-log" ||
        given[i - 1] == "-O") {
      given[i] = fs::absolute(given[i]);
    }
  }
  // A test must match every -L, and these two have no other label.
  if (!asks_for_label(given, "soak") && !asks_for_label(given, "disruptive")) {
    given.insert(given.begin(), {"-L", "gpu"});
  }
  given.insert(given.begin(), {"ctest", "--test-dir", directory, "--no-tests=error"});
  return given;
}

// ctest leads a process group, so that all that it starts can be ended at once. Unlike
// run_process, this leaves it the terminal.
pid_t start(const Command& command, const HeldSignals& signals) {
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child < 0) {
    throw std::system_error(errno, std::generic_category(), "fork");
  }
  ::setpgid(child, child);
  if (child == 0) {
    std::signal(SIGTTOU, SIG_IGN);
    signals.release();
    become(command, parent);
  }
  return child;
}

// Its exit status, or -1 if a signal ended it or came for this process.
int finish(pid_t ctest, const HeldSignals& signals) {
  int status = 0;
  pid_t ended = 0;
  while (ended == 0 && !signals.arrived()) {
    ended = ::waitpid(ctest, &status, WNOHANG);
  }
  ::kill(-ctest, SIGKILL);
  const double deadline = steady_seconds() + seconds_to_die;
  while (::waitpid(-ctest, nullptr, WNOHANG) >= 0 && steady_seconds() < deadline) {
    ::usleep(1000);
  }
  return ended > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace

ExitCode run_main_job(const Tree& tree, const JobRequest& request) {
  if (!fs::exists(tree.manifest())) {
    throw InputError(fmt::format(
        "{} is missing: this cuconform was built without CUDA, or taken out of its tree",
        tree.manifest().string()));
  }
  const HeldSignals signals;
  const TestDirectory directory;
  // ctest's orphans then come here, and can be waited for.
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  Command command{ctest_command(directory.path(), request.ctest_arguments),
                  environment_for(tree, request)};
  command.environment["CUCONFORM_SCRATCH"] = directory.path();
  const int status = finish(start(command, signals), signals);
  if (status == cannot_execute) {
    throw InputError("cannot start ctest, which must be on PATH: install cmake, 3.20 or later");
  }
  const std::optional<Run> run = directory.record();
  if (!run) {
    throw InputError("no test ran, so there is no verdict");
  }
  const ExitCode code = exit_code(*run);
  // ctest may know of a failure that the record does not, such as an entry that it timed out.
  return code == ExitCode::pass && status != 0 ? ExitCode::fail : code;
}

}  // namespace cuconform
