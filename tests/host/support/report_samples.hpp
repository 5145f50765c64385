// Made-up runs that reach every part of the reports, and the reports as text.
#pragma once

#include <cstddef>
#include <string>

#include "record/record.hpp"

namespace cuconform {

// A formula, markup, quotes, control characters, invalid UTF-8 and a word wider than the screen.
inline const std::string hostile_text =
    "=1+1,\"q\" 'a' <script>alert(1)</script> ]]> & [l](u) |`c`\\ \x1b[31m\r\x01\xc2\x9b\xff\xc0"
    "\xef\xbf\xbf\nnext " +
    std::string(150, 'w');

// Two GPUs with every declared metric, and every verdict. `text` is wherever a record has words.
Run eventful_run(const std::string& text);

// The same machine with nothing wrong, on another driver.
Run uneventful_run(const std::string& text);

// These judge the runs first.
std::string summary_of(Run run);
std::string changes_of(Run before, Run after);

std::size_t occurrences(const std::string& text, const std::string& part);

}  // namespace cuconform
