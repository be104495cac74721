// The style sheet of a page. The figures rely on the pitch of its lettering (see Markup).
#pragma once

namespace statewave {

inline constexpr const char* kPageStyle = R"css(
:root { color-scheme: light dark;
  --paper: #fff; --panel: #f4f6f8; --ink: #1b222b; --faint: #57626f; --rule: #d9dee4; --life: #aab4c0;
  --accent: #1d5fb8; --pass: #17703a; --fail: #b8232b; --open: #855600; --loop: #fdf6e3;
  --mono: "DejaVu Sans Mono", Menlo, Consolas, "Liberation Mono", monospace; }
@media screen and (prefers-color-scheme: dark) { :root {
  --paper: #12161c; --panel: #1c222b; --ink: #e3e8ee; --faint: #a0abb9; --rule: #2f3844; --life: #55616f;
  --accent: #7db4ff; --pass: #62cf8b; --fail: #ff8d8d; --open: #e8bc5a; --loop: #272419; } }
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 1200px; padding: 24px; background: var(--paper); color: var(--ink);
  font: 15px/1.45 system-ui, "Segoe UI", "Liberation Sans", sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 24px; margin: 0 0 4px; }
h2 { font-size: 18px; margin: 32px 0 8px; }
h3 { font-size: 15px; margin: 14px 0 6px; }
p { margin: 6px 0; }
a { color: var(--accent); }
code, pre, .values, .actions { font: 12px/1.5 var(--mono); }
pre { margin: 8px 0; padding: 8px 12px; background: var(--panel); overflow-x: auto; }
summary { color: var(--faint); font-size: 13px; cursor: pointer; }
.note { color: var(--faint); font-size: 13px; }
.pass { --tone: var(--pass); }
.fail, .error { --tone: var(--fail); }
.incomplete, .vacuous, .warning { --tone: var(--open); }
.badge { color: var(--tone); font-weight: 600; white-space: nowrap; }
h1 .badge { margin-right: 6px; padding: 2px 12px; border: 2px solid; border-radius: 6px; font-size: 18px;
  vertical-align: 2px; }
pre.error, pre.warning, .ending { border-left: 4px solid var(--tone); }
.ending { padding: 8px 12px; background: var(--panel); }
.totals { display: flex; flex-wrap: wrap; gap: 8px 36px; margin: 14px 0 0; }
.totals dt { color: var(--faint); font-size: 13px; }
.totals dd { margin: 0; font-size: 19px; font-variant-numeric: tabular-nums; }
table { border-collapse: collapse; }
th, td { padding: 5px 12px 5px 0; text-align: left; vertical-align: top; font-weight: 400; }
thead th { color: var(--faint); font-size: 13px; vertical-align: bottom; white-space: nowrap; }
tr { border-bottom: 1px solid var(--rule); }
.checks { width: 100%; }
.checks td { overflow-wrap: normal; }
.numbers td, .numbers th { padding: 1px 12px; text-align: right; }
.facts th { color: var(--faint); white-space: nowrap; }
.facts { font-size: 13px; }
.scroll { overflow-x: auto; }
svg text { font: 12px var(--mono); fill: var(--ink); white-space: pre; }
.trace { width: 100%; }
@media screen and (min-width: 1120px) {
  .steps { overflow: visible; }
  .trace thead { position: sticky; top: 0; z-index: 1; background: var(--paper); }
}
.trace tbody tr { --ground: var(--paper); background: var(--ground); }
.trace tbody th { width: 1%; padding: 10px 12px 0 8px; color: var(--faint); font-size: 13px;
  text-align: right; white-space: nowrap; }
.trace td:last-child, .trace th:last-child { min-width: 260px; padding: 9px 4px 5px 16px; }
.trace .chart { position: relative; padding: 0; }
.trace .chart svg { display: block; }
.trace td.chart svg { position: absolute; inset: 0; width: 100%; height: calc(100% + 1px); }
.chart path { fill: none; stroke: currentColor; stroke-width: 1.5; }
.chart .life { stroke: var(--life); stroke-width: 1; }
.chart .tip, .chart circle { fill: currentColor; stroke: none; }
.chart .call, .chart .reply, .chart .joint { color: var(--accent); }
.chart .reply path, .chart .exception path, .chart .anyone path { stroke-dasharray: 5 3; }
.chart .refused, .chart .exception { color: var(--fail); }
.chart .refused text, .chart .exception text { fill: var(--fail); }
td.chart text { text-anchor: middle; stroke: var(--ground); stroke-width: 5; stroke-linejoin: round;
  paint-order: stroke; }
.head rect { fill: var(--panel); stroke: var(--life); }
.trace tbody .start, .trace tbody .end { --ground: var(--panel); }
.trace tbody .loop { --ground: var(--loop); }
.loop > :first-child { box-shadow: inset 4px 0 var(--open); }
.trace .mark td, .trace .gap td { padding: 4px 14px; font-size: 13px; }
.mark td { color: var(--open); font-weight: 600; }
.trace .gap td { padding: 12px; color: var(--faint); font-style: italic; text-align: center; }
.values, .actions { display: flex; flex-wrap: wrap; gap: 0 20px; margin: 0; padding: 0; list-style: none; }
.values i, .values del { color: var(--faint); text-decoration: none; }
.values ins { color: var(--accent); text-decoration: none; }
.plot { display: block; width: 100%; max-width: 1080px; }
.plot path { stroke: var(--rule); }
.plot rect { fill: var(--accent); }
.plot text { fill: var(--faint); }
.meter { display: block; width: 100%; max-width: 420px; height: 10px; fill: var(--rule); }
.meter .fired { fill: var(--accent); }
.actions { gap: 4px; }
.actions li { padding: 1px 7px; border: 1px solid var(--rule); border-radius: 4px; background: var(--panel); }
.unfired li { border: 1px dashed var(--open); background: none; }
.graph { --tone: var(--fail); display: block; width: 100%; margin: auto; }
.graph.witness { --tone: var(--pass); }
.edge { color: var(--faint); }
.edge path { fill: none; stroke: currentColor; }
.edge .tip { fill: currentColor; stroke: none; }
.edge.taken { color: var(--tone); stroke-width: 2.5; }
.edge:hover { color: var(--accent); stroke-width: 2.5; }
.edge:hover text { fill: var(--accent); }
.node rect { fill: var(--panel); stroke: var(--ink); }
.node text { text-anchor: middle; }
.node.taken rect { stroke: var(--tone); stroke-width: 2.5; }
.node.closed rect { stroke-dasharray: 4 2; }
.node.initial rect { fill: var(--ink); }
.node.initial text { fill: var(--paper); }
@media print {
  body { max-width: none; padding: 0; zoom: 0.68; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
  h2, h3, .note, .ending { break-after: avoid; }
  tr, pre, .plot { break-inside: avoid; }
  .scroll { overflow: visible; }
  .graph { min-width: 0 !important; max-height: 1250px; }
}
)css";

}  // namespace statewave
