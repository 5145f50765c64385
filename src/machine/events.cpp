#include "machine/events.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <regex>
#include <sstream>

#include "machine/system.hpp"

namespace cuconform {

std::optional<EccErrors> ecc_errors_of(nvml::Device device) {
  const auto count = [&](int uncorrected) {
    constexpr int since_driver_loaded = 0;
    return nvml::ask<long long>("nvmlDeviceGetTotalEccErrors", device, uncorrected,
                                since_driver_loaded);
  };
  const auto corrected = count(0);
  const auto uncorrected = count(1);
  return corrected && uncorrected ? std::optional(EccErrors{*corrected, *uncorrected})
                                  : std::nullopt;
}

std::optional<Xids> logged_xids() {
  const int log = ::open(system_path("/dev/kmsg").c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (log < 0) {
    return std::nullopt;
  }
  // A read gives one record. EPIPE says that some were overwritten, and the next read goes on.
  std::string text;
  std::array<char, 8192> record{};
  ssize_t size = 0;
  while ((size = ::read(log, record.data(), record.size())) > 0 || (size < 0 && errno == EPIPE)) {
    text.append(record.data(), std::max<ssize_t>(size, 0));
  }
  ::close(log);
  // A sandbox may have mounted /dev/null there.
  if (text.empty()) {
    return std::nullopt;
  }
  // Level, number, microseconds and flags, then the text.
  static const std::regex form(R"(\d+,\d+,(\d{1,18}),[^;]*;(.*))");
  Xids xids;
  std::istringstream lines(text);
  std::smatch match;
  for (std::string line; std::getline(lines, line);) {
    if (line.find("NVRM: Xid") != std::string::npos && std::regex_match(line, match, form)) {
      xids.messages.push_back(
          fmt::format("[{:.6f}] {}", std::stod(match.str(1)) / 1e6, match.str(2)));
      ++xids.count;
    }
  }
  return xids;
}

}  // namespace cuconform
