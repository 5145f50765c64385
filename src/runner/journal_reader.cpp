#include "runner/journal_reader.hpp"

#include <utility>

#include "base/files.hpp"
#include "base/process.hpp"
#include "record/failures.hpp"
#include "record/json.hpp"

namespace cuconform {

JournalReader::JournalReader(std::string path) : since(steady_seconds()), path_(std::move(path)) {
  write_file(path_, "", IfExists::replace);
  file_.open(path_);
}

bool JournalReader::catch_up() {
  bool any = false;
  file_.clear();
  for (std::string piece; std::getline(file_, piece);) {
    line_ += piece;
    if (!file_.eof()) {
      take(from_json_text<JournalLine>(std::exchange(line_, {}), path_));
      any = true;
    }
  }
  return any;
}

void JournalReader::take(JournalLine line) {
  if (line.cuda_started) {
    cuda_started = true;
  } else if (line.failed_case) {
    failed_cases[line.test].push_back(std::move(*line.failed_case));
  } else {
    since = steady_seconds();
    running = line.outcome ? "" : line.test;
  }
  if (line.outcome) {
    add_failed_cases(line.outcome->test, std::exchange(failed_cases[line.test], {}));
    outcomes.push_back(std::move(*line.outcome));
  }
}

}  // namespace cuconform
