R"css(
:root { color-scheme: light dark; --back: #fff; --panel: #f6f8fa; --ink: #1f2328;
  --faint: #656d76; --rule: #d0d7de; --bad: #b3261e; --bad-back: #fdeeec;
  --good: #0b62c4; --good-back: #e9f2fd }
@media (prefers-color-scheme: dark) {
  :root { --back: #0d1117; --panel: #161b22; --ink: #e6edf3; --faint: #9198a1;
    --rule: #30363d; --bad: #ff8a80; --bad-back: #36191a; --good: #6cb2ff;
    --good-back: #12263f } }
body { margin: 0 auto; padding: 0 1.5rem 3rem; max-width: 82rem; display: grid;
  grid-template-columns: 15rem minmax(0, 1fr); gap: 0 2rem; align-items: start;
  font: 15px/1.45 system-ui, sans-serif; background: var(--back); color: var(--ink) }
@media (max-width: 56rem) { body { display: block } nav { position: static !important } }
header { grid-column: 1 / -1; border-bottom: 1px solid var(--rule); margin-bottom: 1rem }
h1 { font-size: 1.5rem; margin: 1.2rem 0 0 }
h2 { font-size: 1.35rem; margin: 0; overflow-wrap: anywhere }
p { margin: .2rem 0 .8rem }
code, pre { font: .88em/1.5 ui-monospace, Menlo, Consolas, monospace }
pre { margin: .3rem 0 0; overflow-x: auto }
section { padding: .5rem 0 2rem }
nav { position: sticky; top: 0; max-height: 100vh; overflow-y: auto }
nav a { display: block; padding: .35rem .6rem; border-radius: 6px; color: inherit;
  text-decoration: none; overflow-wrap: anywhere }
nav a:hover { background: var(--panel) }
nav b { padding: 0 .45em; border-radius: 1em; font-size: .8em; color: var(--bad);
  background: var(--bad-back) }
nav small { display: block }
.faint, .note, .gap, .line span, nav small, th { color: var(--faint) }
.bad, .warning b { color: var(--bad); font-weight: 600 }
.scroll { overflow: auto; max-height: 20rem; margin-bottom: 1rem }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .6rem; text-align: right; white-space: nowrap;
  border-bottom: 1px solid var(--rule) }
th { font-size: .85em; font-weight: 500 }
tr > :first-child { padding-left: 0; text-align: left; white-space: normal;
  overflow-wrap: anywhere }
.listing { margin-bottom: 1rem; padding-bottom: .4rem; border: 1px solid var(--rule);
  border-radius: 6px; overflow: hidden }
.file { margin-bottom: .4rem; padding: .3rem .8rem; font-size: .85em;
  background: var(--panel); border-bottom: 1px solid var(--rule) }
.line { display: flex; align-items: baseline }
.line span, .gap { flex: none; width: 3.2rem; padding-right: .8rem; text-align: right;
  font-size: .8em; user-select: none }
.line code { white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 4 }
.line:has(+ .finding) code { font-weight: 700 }
.finding { margin: .25rem 0; padding: .25rem .7rem; font-size: .92em;
  border-left: 3px solid var(--rule); background: var(--panel); overflow-wrap: anywhere }
.listing .finding { margin: .25rem .8rem .25rem 4rem }
.remark { border-color: var(--good); background: var(--good-back) }
.warning { border-color: var(--bad); background: var(--bad-back) }
.note { padding-left: 1rem }
summary { cursor: pointer }
[hidden] { display: none !important }
input { box-sizing: border-box; width: 100%; margin: .5rem 0; padding: .35rem .6rem;
  font: inherit; border: 1px solid var(--rule); border-radius: 6px }
main a { color: var(--good) }
.more { margin-bottom: 1rem }
.more > summary { margin-bottom: .5rem; color: var(--faint) }
.suggestion { display: grid; grid-template-columns: 2rem minmax(0, 1fr); padding: .6rem 0;
  border-bottom: 1px solid var(--rule); overflow-wrap: anywhere }
.suggestion pre { margin: .3rem 0; padding: .2rem .6rem; background: var(--panel) }
.kind { padding: .05rem .5rem; border-radius: 1em; font-size: .85em; color: var(--good);
  background: var(--good-back) }
svg { display: block; width: 100%; max-width: 56rem; margin: .4rem 0 .2rem }
svg text { font-size: 10px; fill: var(--faint); text-anchor: middle }
svg .label { font-size: 11px; text-anchor: start }
svg rect { fill: var(--back); stroke: var(--faint); stroke-width: .7 }
svg line { stroke: var(--good); opacity: .6 }
svg rect.on { fill: var(--good); stroke: none }
svg line.hot { stroke: var(--bad) }
svg rect.hot { fill: var(--bad); stroke: none }
svg .count { fill: var(--back); font-weight: 700 }
)css"
