#include "runner/stop_file.hpp"

#include <cxxabi.h>
#include <fmt/format.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <memory>
#include <regex>
#include <sstream>
#include <utility>
#include <vector>

#include "record/journal.hpp"

namespace cuconform {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_frames = 24;
constexpr std::size_t longest_text = 200;

// "cudaFree" in "cudaFree(memory)", and in "call(cudaFree, memory)" too.
std::string function_in(const std::string& text) {
  static const std::regex first_name(R"((?:call\()?([A-Za-z_][\w:.]*))");
  const std::string start = text.substr(0, longest_text);
  std::smatch match;
  return std::regex_search(start, match, first_name) ? match.str(1) : start;
}

// From "/usr/lib/libc.so.6(pause+0x1c)[0x7f10]" to "pause+0x1c in libc.so.6".
std::string readable_frame(const std::string& line) {
  const std::size_t open = line.rfind('(');
  const std::size_t plus = line.find('+', open);
  const std::size_t close = line.find(')', plus);
  if (close == std::string::npos) {
    return line;
  }
  const std::string symbol = line.substr(open + 1, plus - open - 1);
  const std::unique_ptr<char, decltype(&std::free)> plain(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  const std::string name = plain && symbol.starts_with("_Z") ? plain.get() : symbol;
  return fmt::format("{}{} in {}", name.substr(0, std::min(name.find('('), longest_text)),
                     line.substr(plus, close - plus),
                     fs::path(line.substr(0, open)).filename().string());
}

std::vector<std::string> fields_of(const std::string& line) {
  std::vector<std::string> fields;
  std::istringstream text(line);
  for (std::string field; std::getline(text, field, '\t');) {
    fields.push_back(field);
  }
  return fields;
}

int number_in(const std::string& text) {
  return static_cast<int>(std::strtol(text.c_str(), nullptr, 10));
}

}  // namespace

void ask_where(pid_t process, const fs::path& file) {
  std::error_code error;
  for (fs::directory_iterator it(fmt::format("/proc/{}/task", process), error);
       !error && it != fs::directory_iterator(); it.increment(error)) {
    ::syscall(SYS_tgkill, process, number_in(it->path().filename()), where_signal);
  }
  // Until it has an answer that has stopped growing, or for a second.
  std::uintmax_t size = 0;
  for (int look = 0; look < 10; ++look) {
    ::usleep(100'000);
    const std::uintmax_t before = std::exchange(size, fs::file_size(file, error));
    if (size > 0 && size == before) {
      break;
    }
  }
}

Whereabouts read_stop_file(const fs::path& file, pid_t process, bool hung) {
  Whereabouts found;
  std::map<int, Stop> threads;
  int speaker = process;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    const std::vector<std::string> fields = fields_of(line);
    if (fields.size() == 3 && fields[0] == "case") {
      found.case_index = number_in(fields[1]);
      found.case_name = fields[2];
    } else if (fields.size() == 5 && fields[0] == "call") {
      Stop& stop = threads[number_in(fields[1])];
      stop = {function_in(fields[2]), fields[3], number_in(fields[4]), "", stop.backtrace};
    } else if (fields.size() == 2 && fields[0] == "backtrace") {
      speaker = number_in(fields[1]);
    } else if (threads[speaker].backtrace.size() < most_frames) {
      threads[speaker].backtrace.push_back(readable_frame(line));
    }
  }
  int chosen = hung ? process : speaker;
  for (const auto& [thread, stop] : threads) {
    chosen = hung && thread != process && !stop.call.empty() ? thread : chosen;
  }
  found.stop = threads[chosen];
  if (threads.size() > 1 || !found.stop.backtrace.empty() || !found.stop.call.empty()) {
    found.stop.thread = chosen == process ? "the main thread" : "another thread than the main one";
  }
  return found;
}

}  // namespace cuconform
