#pragma once

#include <sys/types.h>

namespace cuconform {

// Tells a process that is deadlocked from one that is slow: all of its threads sleep, and together
// they use next to no CPU.
class Activity {
 public:
  // How long it has been so. It looks a few times a second, however often it is asked.
  double seconds_idle(pid_t process);

  // There was another sign of life.
  void note();

 private:
  double looked_at_ = 0;
  double active_at_ = 0;
  long ticks_when_active_ = 0;
};

}  // namespace cuconform
