#include <gmock/gmock.h>

#include <random>
#include <sstream>

#include "base/process.hpp"
#include "report/format/screen.hpp"
#include "report/format/shell.hpp"
#include "report/format/text.hpp"
#include "tests/host/support/report_samples.hpp"

namespace cuconform {
namespace {

using testing::ElementsAre;

std::size_t widest_line(const std::string& text) {
  std::size_t widest = 0;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    widest = std::max(widest, columns_of(line));
  }
  return widest;
}

// Any bytes but zero, with plenty of spaces, quotes and wide characters.
std::string random_text(std::mt19937& random) {
  const std::vector<std::string> pieces{" ", "'", "\\", "$x", "é", "漢", "\n", "wordwordwordword"};
  const std::size_t kinds = random() % 2 == 0 ? 6 : 12;
  std::string text;
  for (auto count = random() % 120; count > 0; --count) {
    const std::size_t kind = random() % kinds;
    text +=
        kind < pieces.size() ? pieces[kind] : std::string(1, static_cast<char>(1 + random() % 255));
  }
  return text;
}

TEST(ReportText, SpellsOutOnlyWhatCannotBePrinted) {
  EXPECT_EQ(printable("é 漢 \"q\" C:\\new\\table\nnext"), "é 漢 \"q\" C:\\new\\table\nnext");
  EXPECT_EQ(printable("\x1b[2J\r\xff|\xc2\x9b|\t"), R"(\x1b[2J\r\xff|\x9b| )");
  EXPECT_EQ(printable(std::string("a\0z", 3)), R"(a\x00z)");
  EXPECT_EQ(printable("\xef\xbf\xbf"), R"(\uffff)");
}

TEST(ReportText, WrapsAtSpacesAndBetweenCharacters) {
  EXPECT_THAT(wrap("one two three\n  four", 7), ElementsAre("one two", "three", "  four"));
  EXPECT_THAT(wrap("abcdefghij", 4), ElementsAre("abcd", "efgh", "ij"));
  EXPECT_THAT(wrap("漢漢漢", 5), ElementsAre("漢漢", "漢"));
  EXPECT_THAT(wrap("", 5), ElementsAre(""));
}

TEST(ReportText, AnyTextFitsTheScreenAndIsPrintable) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 200; ++round) {
    const std::string text = random_text(random);
    Screen screen;
    screen.heading(Verdict::inconclusive, text);
    screen.fields({{text, text}, {"short", text}}, 2);
    screen.table({{{text}, {"b", true}, {"c"}}, {{{"a"}, {text}, {text}}}}, 2);
    ASSERT_LE(widest_line(screen.text()), screen_columns) << screen.text();
    ASSERT_EQ(printable(screen.text()), screen.text());
  }
}

TEST(ReportText, ShellReadsBackEveryWordOfAFoldedCommand) {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 40; ++round) {
    const std::string word = round == 0 ? hostile_text : random_text(random);
    const std::string command =
        ShellCommand{{{"NAME", word}}, {"bash", "-c", R"(printf %s "$NAME" "$0")", word}}.text(4);
    ASSERT_LE(widest_line(command), screen_columns) << command;
    ASSERT_EQ(printable(command), command);
    ASSERT_EQ(run_process({{"bash", "-c", command}}, 60).output, word + word) << command;
  }
}

TEST(ReportText, ColourWrapsOnlyTheVerdict) {
  Screen screen(true);
  screen.heading(Verdict::fail, "it broke");
  EXPECT_EQ(screen.text(), "\x1b[1;31mFAIL\x1b[0m  it broke\n");
}

TEST(ReportText, HostileRunsFitTheScreen) {
  const cuconform::Run run = eventful_run(hostile_text);
  for (const std::string& text : {summary_of(run), changes_of(uneventful_run("calm"), run)}) {
    EXPECT_LE(widest_line(text), screen_columns) << text;
    EXPECT_EQ(printable(text), text);
  }
}

}  // namespace
}  // namespace cuconform
