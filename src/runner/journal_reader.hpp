#pragma once

#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "record/journal.hpp"

namespace cuconform {

// Follows the journal of a process that is running.
class JournalReader {
 public:
  // Starts the file afresh.
  explicit JournalReader(std::string path);

  // Reads the lines that it has gained. Returns whether there were any.
  bool catch_up();

  // Of the tests that have ended, with their failed cases.
  std::vector<Outcome> outcomes;
  // The test that has started and not ended, if any.
  std::string running;
  // When a test last started or ended.
  double since = 0;
  bool cuda_started = false;
  // By test, until it ends; also from earlier processes.
  std::map<std::string, std::vector<FailedCase>> failed_cases;

 private:
  void take(JournalLine line);

  std::string path_;
  std::ifstream file_;
  std::string line_;
};

}  // namespace cuconform
