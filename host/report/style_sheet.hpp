// The report's looks, on a desktop, on a phone, in the dark and on paper.
#pragma once

namespace sapwood::cli::report {

inline constexpr const char* style_sheet = R"css(
:root {
  color-scheme: light dark;
  --page: #f4f5f2; --card: #fff; --ink: #1c2420; --soft: #5a665f; --rule: #dfe3dd;
  --good: 31 138 95; --bad: 208 74 44; --accent: rgb(var(--good)); --hue: 150;
}
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #121614; --card: #1b211e; --ink: #e6ebe7; --soft: #9ba8a0; --rule: #333c37; --good: 52 168 120; --bad: 235 110 80 }
}
* { box-sizing: border-box; print-color-adjust: exact }
body {
  max-width: 1080px; margin: 0 auto; padding: 28px 20px; background: var(--page); color: var(--ink);
  font: 14px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums;
}
h1 { margin: 0; font-size: 26px }
h2 { margin: 0; font-size: 17px }
h3 { margin: 20px 0 0; font-size: 14px }
header p { margin: 2px 0 18px; font-size: 15px }
header p, .lead, small, footer, dt, summary, thead, figure, .legend { color: var(--soft) }
bdi { display: inline-block; max-width: 100%; overflow-wrap: anywhere }
section, .tiles > div { background: var(--card); border: 1px solid var(--rule); border-radius: 8px; break-inside: avoid }
section { margin: 14px 0; padding: 18px 20px }
.lead { margin: 2px 0 14px }
.lead:last-child { margin-bottom: 0 }
small, footer, thead, figure, .legend { font-size: 12px }
summary { margin-top: 10px; cursor: pointer }
dl { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 4px 20px; margin: 0 }
dd { margin: 0 }

.tiles { display: flex; flex-wrap: wrap; gap: 14px }
.tiles > div { flex: 1 1 150px; min-width: 0; padding: 12px 16px }
.tiles b { display: block; font-size: 25px; overflow-wrap: anywhere }
.meter { display: block; height: 9px; overflow: hidden; border-radius: 2px }
.meter i { display: block; height: 100%; background: var(--accent) }
.tiles .meter { height: 5px; margin-bottom: 5px; background: var(--rule) }

.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse }
th, td { padding: 4px 10px; text-align: right; font-weight: normal; white-space: nowrap }
tbody tr { border-top: 1px solid var(--rule) }
th:first-child, .text { text-align: left; white-space: normal }
#tradeoff th:first-child { text-align: right }
#tradeoff .text { width: 70% }
#residuals bdi { width: max-content; max-width: 30vw }
.picked { background: rgb(var(--good) / .12) }
.ranking { table-layout: fixed }
.ranking th:first-child { width: 24% }
.ranking th:nth-child(3), .ranking th:nth-child(4) { width: 76px }
.ranking th:last-child { width: 30% }
.ranking td:last-child { color: var(--soft); font-size: 12px }

.matrix { width: auto }
.matrix td, .matrix thead th { width: 104px; min-width: 64px; padding: 8px; text-align: center; white-space: normal; vertical-align: bottom }
.matrix td { border: 1px solid var(--rule); white-space: nowrap; vertical-align: middle }
.matrix tbody tr { border: 0 }
.matrix tr > th:first-child { position: sticky; left: 0; width: auto; min-width: 96px; background: var(--card); text-align: right }
.matrix thead bdi { width: max-content; max-width: 88px; color: var(--ink) }
.matrix td:nth-last-child(-n + 2) { border: 0; color: var(--soft) }
.right { background: rgb(var(--good) / calc(.08 + .5 * var(--share))) }
.wrong { background: rgb(var(--bad) / min(.08 + 2 * var(--share), .62)) }
.dense { width: 100%; font-size: 11px }
.dense td, .dense th, .dense thead th { width: auto; min-width: 24px; padding: 3px 2px; font-size: 11px }
.dense tr > th:first-child { width: 70px; min-width: 70px; padding-right: 8px }
.dense tbody bdi { width: max-content; max-width: 130px }
.dense.long thead bdi { max-width: none; white-space: nowrap; writing-mode: vertical-rl; transform: rotate(180deg) }

.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 8px 28px; margin-top: 14px }
figure { min-width: 0; margin: 0 }
figcaption { margin-bottom: 22px; color: var(--ink); font-weight: bold }
figure p { margin: 24px 0 0; text-align: center }
svg { overflow: visible }
div > svg { display: block; width: 100%; height: 230px }
.tall div > svg { height: 290px }
.axes line { stroke: var(--rule) }
text { fill: var(--soft) }
path { fill: none; stroke-linejoin: round; vector-effect: non-scaling-stroke }
.curve { stroke: var(--accent); stroke-width: 2 }
.guide { stroke: var(--soft); stroke-width: 1.2 }
.fill { fill: var(--accent) }
.shade1 { opacity: .78 } .shade2 { opacity: .56 } .shade3 { opacity: .38 } .shade4 { opacity: .22 }
.beyond { fill: rgb(var(--bad) / .07) }
line.limit { stroke: rgb(var(--bad)); stroke-width: 1.5; stroke-dasharray: 5 4 }
text.limit { fill: rgb(var(--bad)); font-weight: bold }
.label { fill: var(--ink); stroke: var(--card); stroke-width: 4; paint-order: stroke; font-weight: bold }
circle { fill: var(--kind); opacity: .7 }
circle.chosen { r: 6.5px; stroke: var(--ink); stroke-width: 2.5; opacity: 1 }
.tree { --kind: #8a8f98 } .forest { --kind: #009e73 } .extra-trees { --kind: #2b83d6 }
.boost { --kind: #e69f00 } .adaboost { --kind: #cc79a7 }
.legend { display: flex; flex-wrap: wrap; justify-content: center; gap: 2px 18px; margin: 6px 0 14px }
.legend i { display: inline-block; width: 9px; height: 9px; margin-right: 5px; border-radius: 50%; background: var(--kind) }

.nodes, .nodes ul { margin: 0; padding: 0; list-style: none; font-size: 12px }
.nodes li { position: relative }
.nodes div {
  padding: 5px 9px; border: 1px solid var(--rule); border-left: 4px solid hsl(var(--hue) 50% 48%); border-radius: 5px;
  overflow-wrap: anywhere;
}
.nodes .leaf { background: hsl(var(--hue) 50% 48% / .14) }
.nodes div > * { display: block }
.nodes em { position: absolute; color: var(--soft); font-size: 11px; font-style: normal }
.nodes ul > li::before, .nodes ul > li::after, .nodes ul::before { position: absolute; left: 0; border: 0 solid var(--soft) }
@media (min-width: 821px) {
  .nodes { --box: calc((min(100vw, 1080px) - 244px) / 4) }
  .nodes li { display: flex; align-items: center }
  .nodes div { flex: none; width: var(--box); margin: 4px 0 }
  .nodes ul { position: relative; margin-left: 14px }
  .nodes ul::before { content: ""; left: -14px; top: 50%; width: 14px; border-top-width: 1px }
  .nodes ul > li { padding-left: 34px }
  .nodes ul > li::before { content: ""; width: 34px; height: 50% }
  .nodes ul > li:first-child::before { top: 50%; border-width: 1px 0 0 1px }
  .nodes ul > li:last-child::before { top: 0; border-width: 0 0 1px 1px }
  .nodes em { left: 7px; bottom: 50% }
}
@media (max-width: 1079px) { text.wide { display: none } }
@media (max-width: 820px) {
  .pair { grid-template-columns: 1fr; gap: 16px }
  .nodes ul { margin-left: 8px }
  .nodes ul > li { padding: 6px 0 0 28px }
  .nodes ul > li::before { content: ""; top: 0; width: 28px; height: 28px; border-width: 0 0 1px 1px }
  .nodes ul > li:first-child::after { content: ""; top: 0; height: 100%; border-left-width: 1px }
  .nodes em { left: 4px; top: 11px }
}
@media (max-width: 600px) {
  body { padding: 16px 10px }
  section { padding: 14px 12px }
  th, td { padding: 4px 6px }
  table { font-size: 12px }
  .matrix td, .matrix thead th { min-width: 28px; padding: 4px 3px }
  .long thead bdi { max-width: none; white-space: nowrap; writing-mode: vertical-rl; transform: rotate(180deg) }
  .wide { display: none }
  .tiles { gap: 8px }
  .tiles b { font-size: 21px }
  .ranking th:first-child { width: 36% }
  .ranking th:nth-child(3), .ranking th:nth-child(4) { width: 58px }
}
)css";

}  // namespace sapwood::cli::report
