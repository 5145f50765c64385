#include "report/format/style.hpp"

namespace cuconform {

// An element with a verdict as its class has that verdict's --tone and --tint.
std::string_view page_style() {
  return R"css(
:root { color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --ink: #1b1f24; --faint: #59626d; --rule: #dde1e6;
  --green: #146c36; --green-tint: #e4f4e9; --red: #b3202a; --red-tint: #fdebec;
  --amber: #845400; --amber-tint: #fdf2d7; --grey-tint: #eceef1;
  --blue: #1560bd; --orange: #b85400; --teal: #00796b; --violet: #7d42c0;
  --mono: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
@media (prefers-color-scheme: dark) { :root {
  --page: #101317; --card: #191d23; --ink: #e4e8ed; --faint: #9ba6b2; --rule: #30373f;
  --green: #62d088; --green-tint: #14301f; --red: #ff8c8c; --red-tint: #3c1b1e;
  --amber: #edbd55; --amber-tint: #362b10; --grey-tint: #262c34;
  --blue: #74b1ff; --orange: #ffa55c; --teal: #4fd1bd; --violet: #c7a2ff; } }
.pass { --tone: var(--green); --tint: var(--green-tint); }
.fail { --tone: var(--red); --tint: var(--red-tint); }
.inconclusive, .known-issue { --tone: var(--amber); --tint: var(--amber-tint); }
.unsupported { --tone: var(--faint); --tint: var(--grey-tint); }

* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, "Segoe UI", Roboto, "Liberation Sans", sans-serif; }
main { max-width: 1080px; margin: auto; padding: 20px 16px 40px; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 30px; line-height: 1.2; }
h2 { margin: 30px 0 10px; font-size: 19px; }
h3 { margin: 0 0 8px; font-size: 15px; }
p { margin: 6px 0; }
a { color: var(--blue); }
small, .note, dt, th, footer { color: var(--faint); }
small { display: block; font-size: 12.5px; font-weight: 400; }
code, pre { font: 13px/1.5 var(--mono); }
pre { margin: 8px 0 0; padding: 8px 12px; overflow-x: auto; border-radius: 6px;
  background: var(--grey-tint); }
nav { display: flex; flex-wrap: wrap; gap: 4px 18px; margin: 12px 0; }
footer { margin-top: 30px; font-size: 13px; }

header, .card, details, figure { margin: 0 0 10px; border: 1px solid var(--rule);
  border-radius: 8px; background: var(--card); }
header { padding: 16px 20px; border-left: 8px solid var(--tone, var(--blue));
  background: var(--tint, var(--card)); }
header h1 { color: var(--tone); }
header h1 + p { font-size: 17px; }
.card, figure { padding: 12px 16px; }
.card[class*=" "] { border-left: 4px solid var(--tone); }
summary { padding: 9px 16px; cursor: pointer; }
h3 .badge, summary b { margin-right: 6px; }
details > div { padding: 0 16px 10px; }
.badge { display: inline-block; padding: 0 8px; border-radius: 10px; white-space: nowrap;
  background: var(--tint); color: var(--tone); font-size: 13px; font-weight: 600; }
dl { display: grid; grid-template-columns: 140px minmax(0, 1fr); gap: 3px 12px; margin: 0; }
dd { margin: 0; white-space: pre-wrap; }

.scroll { overflow-x: auto; }
.scroll table { overflow-wrap: normal; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th { font-size: 12.5px; font-weight: 600; text-align: left; }
th, td { padding: 5px 8px; }
td { border-top: 1px solid var(--rule); }
tr.fail, tr.inconclusive { background: var(--tint); }
.number { text-align: right; }
.rows { table-layout: fixed; }
.rows th:first-child { width: 36%; }
.rows th:last-child { width: 134px; }
.rows th.number { width: 11%; }
.rows th.bound { width: 16%; }

.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(290px, 1fr)); gap: 0 10px; }
figcaption { margin-bottom: 4px; font-weight: 600; }
svg { display: block; width: 100%; overflow: visible; }
svg text { fill: var(--faint); font-size: 11px; }
.plot { max-width: 440px; }
.grid { stroke: var(--rule); }
.series { fill: currentColor; stroke: currentColor; stroke-width: 1.8; }
.series polyline { fill: none; }
.legend { display: flex; flex-wrap: wrap; gap: 0 14px; font-size: 13px; }
.legend svg { display: inline; width: 34px; height: 10px; margin-right: 5px; }
.strip { height: 18px; }
.strip * { vector-effect: non-scaling-stroke; }
.strip .zone { fill: var(--red); opacity: .14; }
.strip .edge { stroke: var(--red); stroke-width: 2; }
.strip .ticks { stroke: var(--blue); opacity: .55; }
.strip .dot { stroke: var(--ink); stroke-width: 7; stroke-linecap: round; }
.strip .solid { fill: var(--tone, var(--blue)); }
.strip .hollow { fill: none; stroke: var(--faint); stroke-width: 1.5; stroke-dasharray: 4 2; }
.bars { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 4fr) auto; gap: 6px 12px;
  align-items: center; margin: 8px 0; }

@media (max-width: 700px) {
  main { padding: 10px 8px 30px; }
  h1 { font-size: 24px; }
  header, .card, figure, summary { padding: 10px 12px; }
  details > div { padding: 0 6px 8px; }
  dl { grid-template-columns: 96px minmax(0, 1fr); gap: 3px 8px; font-size: 14px; }
  header .note { font-size: 13px; }
  .bars { grid-template-columns: minmax(0, 1fr) auto; gap: 0 12px; font-size: 14px; }
  .bars > :nth-child(3n + 1) { grid-column: 1 / -1; margin-top: 4px; }
  .rows, .rows tbody { display: block; }
  .rows thead { display: none; }
  .rows tr { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between;
    padding: 6px 0; border-top: 1px solid var(--rule); }
  .rows td { padding: 1px 6px; border: 0; text-align: left; }
  .rows td:first-child, .rows td.wide { width: 100%; }
  .rows td.wide { order: 1; }
  .rows td[data-label] small { display: none; }
  .rows td[data-label]::before { content: attr(data-label) " "; color: var(--faint);
    font-size: 12.5px; }
}
)css";
}

}  // namespace cuconform
