// The frame and the parts of every page: one file, with no scripts and nothing to fetch.
// Parameters are raw text unless they are called `html`; all that is returned is markup.
#pragma once

#include <string>
#include <string_view>

#include "record/record.hpp"
#include "report/format/content.hpp"

namespace cuconform {

// For content and quoted attributes, in HTML, SVG and XML.
std::string escape_markup(std::string_view text);

// style.cpp has the classes and the colour variables that `body_html` and `extra_css` may use.
std::string html_page(std::string_view title, std::string_view body_html,
                      std::string_view extra_css = {});

// The verdict, at the top of a page.
std::string html_banner(Verdict verdict, std::string_view subject, std::string_view headline);

// A sign and a word, so that colour is not needed. The word is by default the verdict.
std::string html_badge(Verdict verdict, std::string_view word = {});

// These are empty if their content is.
std::string html_section(std::string_view id, std::string_view title, std::string_view html);
std::string html_note(std::string_view text);
std::string html_small(std::string_view text);
std::string html_box(std::string_view html);
std::string html_fields(const Fields& fields);

// It scrolls sideways if the screen is too narrow.
std::string html_table(const Table& table);

// A table whose rows stack on a narrow screen: the first cell, the others, then those of class
// wide.
std::string html_rows(std::string_view titles_html, std::string_view rows_html);

// A box with a verdict and a title.
std::string html_card(Verdict verdict, std::string_view title, std::string_view html,
                      std::string_view word = {});

std::string html_problem(const Problem& problem, std::string_view where);

// What a click on its summary opens or closes.
std::string html_fold(std::string_view summary_html, std::string_view html, bool open = false);

}  // namespace cuconform
