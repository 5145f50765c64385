#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace cuconform {

// Symptoms other than the name of a signal or of an error.
namespace symptom {
inline constexpr std::string_view wrong_values = "wrong-values";
inline constexpr std::string_view latch_expired = "latch-expired";
inline constexpr std::string_view timeout = "timeout";
inline constexpr std::string_view exited = "exited";
inline constexpr std::string_view not_run = "not-run";
}  // namespace symptom

// Something that the machine did wrong. The symptom is what a known issue is matched by: the name
// of an error, or one of `symptom::`.
class Failure : public std::runtime_error {
 public:
  Failure(std::string_view symptom, const std::string& message)
      : std::runtime_error(message), symptom_(symptom) {}

  const std::string& symptom() const { return symptom_; }

 private:
  std::string symptom_;
};

}  // namespace cuconform
