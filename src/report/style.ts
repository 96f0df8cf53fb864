export const STYLE = `
:root { color-scheme: light dark; --page: #f6f4ef; --card: #fff; --ink: #1e2428; --quiet: #5d666d; --line: #e2ded4; --wash: #f3f1ea;
  --accent: #1b6a8a; --good: #1d7048; --warn: #935a00; --bad: #b3261e }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #13171a; --card: #1b2125; --ink: #e7e9ea; --quiet: #9ba6ad; --line: #2f383e; --wash: #232b30;
    --accent: #6cbcdc; --good: #67cc97; --warn: #e8b45a; --bad: #f28b82 }
}
* { box-sizing: border-box }
body { margin: 0 auto; max-width: 62rem; padding: 2.5rem 1.25rem; background: var(--page); color: var(--ink);
  font: 1rem/1.5 system-ui, "Segoe UI", "Noto Sans", sans-serif; overflow-wrap: anywhere; print-color-adjust: exact }
h1, h2 { font-family: "Iowan Old Style", Charter, Georgia, "Noto Serif", serif; font-weight: 600; line-height: 1.2; margin: 0 }
h1 { font-size: clamp(2rem, 6vw, 2.8rem); margin: .2rem 0 .5rem }
h2 { font-size: 1.45rem; margin-bottom: .9rem }
h3 { font-size: 1rem; margin: 1.5rem 0 .1rem }
h2 + h3 { margin-top: 0 }
p { margin: 0 }
code, .file { font: .86em/1.55 ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; unicode-bidi: isolate; direction: ltr }
a { color: var(--accent); text-decoration: none }
del { color: var(--quiet) } ins { text-decoration: none; font-weight: 600 }
.over { color: var(--accent); font-size: .8rem; font-weight: 600; letter-spacing: .1em; text-transform: uppercase }
.quiet, footer { color: var(--quiet); font-size: .9rem }
.lead { margin-bottom: .9rem; color: var(--quiet) }
.good { --tone: var(--good) } .warn { --tone: var(--warn) } .bad { --tone: var(--bad) } .made { --tone: var(--accent) }
.verdict, .notice { margin: 1.4rem 0; padding: .8rem 1.1rem; border-radius: .6rem; border-inline-start: .3rem solid var(--tone, var(--warn));
  background: color-mix(in srgb, var(--tone, var(--warn)) 11%, var(--card)) }
.verdict b { color: var(--tone) } .notice { margin: .7rem 0 }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(8rem, 1fr)); gap: .75rem; margin: 0; padding: 0; list-style: none }
.figures li, section { background: var(--card); border: 1px solid var(--line); border-radius: .75rem }
.figures li { padding: .8rem 1.1rem; color: var(--quiet); font-size: .9rem }
.figures b { display: block; color: var(--ink); font-size: 1.65rem; font-weight: 600; line-height: 1.25 }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1.3rem; margin: 1.3rem 0; font-size: .92rem }
section { margin: 1rem 0; padding: 1.5rem 1.7rem }
dl { margin: 0 } dd { margin: 0 } dt { color: var(--quiet) }
dl > div { display: grid; grid-template-columns: 10rem 1fr; gap: 1rem; padding: .6rem 0; border-top: 1px solid var(--line) }
.checks { margin: 0; padding: 0; list-style: none }
.checks li { display: grid; grid-template-columns: 4.2rem 1fr; gap: .6rem; align-items: baseline; padding: .25rem 0 }
.pill, .tag { display: inline-block; padding: .05rem .6rem; border-radius: 1rem; font-size: .8rem; white-space: nowrap; text-align: center }
.pill { color: var(--tone, var(--quiet)); font-weight: 600; background: color-mix(in srgb, var(--tone, var(--quiet)) 13%, var(--card)) }
.tag { background: var(--wash); border: 1px solid var(--line) }
.wide { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: .94rem }
th { color: var(--quiet); font-size: .82rem; font-weight: 600; text-align: start }
th, td { padding: .5rem 1.1rem .5rem 0; vertical-align: top; overflow-wrap: normal }
td { border-top: 1px solid var(--line) } td > div { min-width: 5.5rem; overflow-wrap: anywhere }
.figure { text-align: end; font-variant-numeric: tabular-nums; white-space: nowrap }
.bar { display: inline-block; width: 100%; min-width: 8rem; max-width: 18rem; height: .5rem; border-radius: 1rem; background: var(--line); overflow: hidden }
.bar i { display: block; height: 100%; background: var(--tone) }
.file { margin: .6rem 0 0; padding: .8rem 1rem .8rem 3.4rem; max-height: 24rem; overflow: auto; border-radius: .5rem; background: var(--wash); white-space: pre-wrap }
.file ::marker { color: var(--quiet); content: counter(list-item) "  " }
.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(18rem, 100%), 1fr)); gap: 1rem 2rem; margin-top: .7rem }
figure { margin: 0 } figcaption { color: var(--quiet); font-size: .8rem }
svg { display: block; width: 100% } svg text { fill: var(--quiet); font-size: 11.5px } circle { fill: var(--tone) }
polyline { fill: none; stroke-linejoin: round } .grid { stroke: var(--line) }
polyline.made { stroke: var(--accent); stroke-width: 2.2 } polyline.pace { stroke: var(--bad); stroke-width: 1.3; stroke-dasharray: 5 4 }
.under { fill: var(--accent); opacity: .1 } .barred { fill: var(--bad); opacity: .08 }
.key { display: inline-block; width: 1.1rem; margin-inline: .8rem .35rem; border-top: 2px solid var(--tone); vertical-align: middle }
.key.pace { border-top: 2px dashed var(--bad) } .key.dot { width: .5rem; height: .5rem; border: 0; border-radius: 50%; background: var(--tone) }
footer { margin-top: 1.5rem }
@media screen and (max-width: 40rem) {
  body { padding: 1.5rem .75rem } section { padding: 1.1rem 1rem }
  dl > div { grid-template-columns: 1fr; gap: 0 } dt { font-size: .85rem }
  thead { display: none } table, tbody, tr { display: block } tr { padding: .6rem 0; border-top: 1px solid var(--line) }
  td { display: grid; grid-template-columns: 5rem 1fr; gap: .6rem; padding: .1rem 0; border: 0 } td.figure { text-align: start }
  td::before { content: attr(data-heading); color: var(--quiet); font-size: .82rem; overflow-wrap: anywhere }
}
@media print {
  :root { font-size: 10pt; --page: #fff } body { padding: 0; max-width: none } nav { display: none }
  section { border: 0; padding: .8rem 0 } h2, h3 { break-after: avoid } tr, figure, dl > div, .checks li { break-inside: avoid }
  .file { max-height: none } .wide { overflow: visible } td > div { min-width: 0 }
}
`;
