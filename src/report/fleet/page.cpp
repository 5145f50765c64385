#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/fleet/forms.hpp"
#include "report/fleet/sections.hpp"
#include "report/format/html.hpp"
#include "report/format/phrases.hpp"
#include "report/format/text.hpp"

namespace cuconform {
namespace {

constexpr std::string_view style = R"css(
.map { display: flex; flex-wrap: wrap; gap: 8px 14px; font-size: 11.5px; color: var(--faint); }
.map p { display: flex; flex-wrap: wrap; gap: 1px; margin: 0; }
.map i, .key i { display: inline-block; width: 14px; height: 14px; border-radius: 2px;
  background: var(--blue); color: var(--card); font: 700 11px/14px var(--mono); text-align: center; }
.key { display: flex; flex-wrap: wrap; gap: 4px 16px; margin-bottom: 10px; font-size: 13px; }
.key i { margin-right: 5px; vertical-align: -2px; }
i.h0 { opacity: .12; } i.h1 { opacity: .3; } i.h2 { opacity: .55; } i.h3 { opacity: .9; }
i.fail, i.inconclusive { background: var(--tone); }
i.none { background: none; box-shadow: inset 0 0 0 1px var(--faint); }
dl { grid-template-columns: minmax(96px, max-content) minmax(0, 1fr); }
@media (max-width: 700px) { dl { grid-template-columns: minmax(0, 1fr); } }
)css";

struct Tile {
  const char* style;
  // So that colour is not needed.
  const char* sign;
  const char* meaning;
};

constexpr std::array<Tile, 4> shades{{{"h0", "", "up to a quarter of its margin"},
                                      {"h1", "", "half"},
                                      {"h2", "", "three quarters"},
                                      {"h3", "", "all of it"}}};
constexpr Tile outlier{"fail", "!", "outlier"};
constexpr Tile failed{"fail", "&#215;", "failed"};
constexpr Tile unsure{"inconclusive", "?", "inconclusive"};
constexpr Tile alone{"none", "", "not compared"};

const Tile& tile_of(const Standing& each) {
  if (each.gpu->verdict == Verdict::fail) {
    return failed;
  }
  if (const Verdict verdict = std::max(each.verdict, each.gpu->verdict); is_red(verdict)) {
    return verdict == Verdict::fail ? outlier : unsure;
  }
  return each.hottest.name.empty()
             ? alone
             : shades.at(static_cast<std::size_t>(std::clamp(each.heat * 4, 0.0, 3.0)));
}

std::string tile_html(const Tile& tile, std::string_view hint) {
  return fmt::format(R"(<i class="{}" title="{}">{}</i>)", tile.style, escape_markup(hint),
                     tile.sign);
}

std::string hint_of(const Standing& each) {
  const MetricChange& change = each.changes.empty() ? each.hottest : each.changes.front();
  const std::string figure =
      change.name.empty() ? "" : change.name + " " + describe_deviation(change);
  return joined({label_of(each), each.gpu->trouble.empty() ? figure : each.gpu->trouble}, ": ");
}

std::string key_html() {
  std::string html;
  for (const Tile& tile :
       {shades[0], shades[1], shades[2], shades[3], outlier, failed, unsure, alone}) {
    html += fmt::format("<span>{}{}</span>", tile_html(tile, tile.meaning), tile.meaning);
  }
  return html_note(
             "A square is a GPU, shaded by the metric in which it is nearest to being an outlier "
             "among its peers. Point at one for the figures.") +
         R"(<div class="key">)" + html + "</div>\n";
}

std::string map_html(const FleetModel& model) {
  std::string html;
  for (auto each = model.gpus.begin(); each != model.gpus.end();) {
    const FleetNode* node = each->node;
    html += fmt::format("<div>{}<p>", escape_markup(node->name));
    for (; each != model.gpus.end() && each->node == node; ++each) {
      html += tile_html(tile_of(*each), hint_of(*each));
    }
    html += "</p></div>\n";
  }
  return fmt::format("<figure><figcaption>{}</figcaption><div class=\"map\">\n{}</div></figure>\n",
                     escape_markup(model.name), html);
}

std::string item_html(const FleetItem& item) {
  if (item.verdict) {
    return html_card(*item.verdict, item.title, html_fields(item.fields));
  }
  return fmt::format("<div class=\"card\"><h3>{}</h3>\n{}</div>\n", escape_markup(item.title),
                     html_fields(item.fields));
}

}  // namespace

std::string fleet_html(const Fleet& fleet) {
  std::string links;
  std::string body;
  int count = 0;
  const auto add = [&](std::string_view title, const std::string& html) {
    const std::string id = fmt::format("part{}", ++count);
    links +=
        fmt::format(R"(<a href="#{}">{}</a>)", id, escape_markup(title.substr(0, title.find(','))));
    body += html_section(id, title, html);
  };
  if (!fleet.models.empty()) {
    std::string maps = html_table(model_table(fleet)) + key_html();
    for (const FleetModel& model : fleet.models) {
      maps += map_html(model);
    }
    add("Heat map", maps);
  }
  for (const FleetSection& section : fleet_sections(fleet)) {
    std::string cards;
    for (const FleetItem& item : section.items) {
      cards += item_html(item);
    }
    add(section.title, cards);
  }
  return html_page("cuconform fleet: " + capitals(fleet.verdict),
                   fmt::format("{}<nav>{}</nav>\n{}",
                               html_banner(fleet.verdict, "cuconform fleet", fleet_headline(fleet)),
                               links, body),
                   style);
}

}  // namespace cuconform
