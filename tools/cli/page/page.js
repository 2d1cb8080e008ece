// Draws the data that page.c gathered. Whatever came from the module goes in as text, never as HTML.
"use strict";

const CONTEXT = 3; // Unchanged rows shown on each side of a change.
const MOST_ROWS = 1500; // Drawn at a time, which keeps a huge module quick to open.
const HEADLINES = ["operations", "loads", "stores", "samples", "branches", "loops", "peak_live"];

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const lines = Array.from(data.lines.matchAll(/(\d+) (\d+) (\d+) (.*)\n/g), ([, ref, index, place, text]) => (
  { key: `${ref}.${index}`, text, place: data.places[place] }));

// A step lists runs of lines, each as its first index and its count.
const linesOf = ({ lines: runs }) => runs.flatMap((first, i) => (i % 2 ? [] : lines.slice(first, first + runs[i + 1])));

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function button(className, action, ...children) {
  const element = make("button", className, ...children);
  element.onclick = action;
  return element;
}

const spell = (number) => number.toLocaleString("en");
const spellMetric = (metric) => metric.replace("_", " ");
const spellChange = (change) => (change < 0 ? "\u2212" : "+") + spell(Math.abs(change));
// More values are live once variables are promoted, and that is no harm.
const verdict = (metric, change) => (change < 0 ? "better" : metric === "peak_live" ? "" : "worse");

function spellTime(seconds) {
  const micro = seconds * 1e6;
  return micro < 999.5 ? `${micro.toFixed(0)} \u00b5s` : `${(micro / 1000).toFixed(1)} ms`;
}

// Steps

// Gives each step the state before it and after it, and adds one for the whole run.
function linkSteps(steps) {
  let state = null;
  const rules = {};
  for (const step of steps) {
    step.before = state;
    step.after = state = step.lines ? step : state;
    for (const [rule, count] of Object.entries(step.rules)) rules[rule] = (rules[rule] ?? 0) + count;
  }
  const seconds = steps.reduce((sum, step) => sum + step.seconds, 0);
  return [...steps, {
    name: "all passes", summary: "the input beside the result", seconds, rules,
    lines: state.lines, before: steps[0], after: state,
  }];
}

const steps = linkSteps(data.steps);
const whole = steps.at(-1);
const mostFirst = (rules) => Object.entries(rules).sort((a, b) => b[1] - a[1]);

function drawHeader() {
  document.title = `${data.name}: burin report`;
  byId("name").textContent = data.name;
  const flags = data.flags.map(([flag, value]) => (value ? `${flag}=${value}` : flag));
  byId("command").textContent = `burin ${data.version}, ${flags.join(" ") || "-O"}`;
  for (const metric of HEADLINES) {
    const [before, after] = [whole.before.counts[metric], whole.after.counts[metric]];
    if (!before && !after) continue;
    const value = make("dd", "", before === after ? "" : `${spell(before)} \u2192 `, make("b", "", spell(after)));
    const percent = before ? Math.round(100 * (after - before) / before) : 0;
    if (percent) value.append(make("small", verdict(metric, percent), `${spellChange(percent)}%`));
    byId("totals").append(make("div", "", make("dt", "", spellMetric(metric)), value));
  }
}

function bar(kind, text, share) {
  const element = make("span", `bar ${kind}`, text);
  element.style.setProperty("--share", `${100 * share || 0}%`);
  return element;
}

function drawChart() {
  const sizeOf = (step) => step.after.counts.operations;
  const largest = Math.max(...steps.map(sizeOf));
  const slowest = Math.max(...data.steps.map((step) => step.seconds));
  for (const step of steps) {
    step.button = button(step === whole ? "step all" : "step", () => go(step),
      make("span", "", step.name),
      bar("size", spell(sizeOf(step)), sizeOf(step) / largest),
      bar("time", step.seconds ? spellTime(step.seconds) : "", step === whole ? 0 : step.seconds / slowest));
    step.button.disabled = !step.lines;
    step.button.title = step.lines ? step.summary : `${step.name} changed nothing`;
    byId("chart").append(step.button);
  }
  for (const [rule, count] of mostFirst(whole.rules)) {
    const first = steps.find((step) => step.rules[rule] && step.lines);
    byId("rules").append(button("rule", () => go(first), make("span", "", rule), make("span", "", spell(count))));
  }
}

// The diff

// The longest list of [old, new] positions, of lines of one record, in which both rise.
function keptInOrder(before, after) {
  const positions = new Map(before.map((line, at) => [line.key, at]));
  const tails = [];
  after.forEach((line, at) => {
    const old = positions.get(line.key);
    if (old === undefined) return;
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (tails[middle].old < old) low = middle + 1;
      else high = middle;
    }
    tails[low] = { old, at, earlier: tails[low - 1] };
  });
  const kept = [];
  for (let link = tails.at(-1); link; link = link.earlier) kept.push([link.old, link.at]);
  return kept.reverse();
}

// Rows of {left, right}. Between two records that stayed, what went stands beside what came.
function align(before, after) {
  const rows = [];
  let [i, j] = [0, 0];
  for (const [old, at] of [...keptInOrder(before, after), [before.length, after.length]]) {
    while (i < old || j < at) rows.push({ left: i < old && before[i++], right: j < at && after[j++] });
    if (i === before.length) break;
    const [left, right] = [before[i++], after[j++]];
    rows.push({ left, right, isPair: true, isSame: left.text.trim() === right.text.trim() });
  }
  return rows;
}

// A tab and a letter begin each token.
const tokensOf = (line) => ` ${line.text.replace(/^ +/, "")}`.split("\t");
const indentOf = (line) => line.text.match(/^ */)[0].length;
const plainText = (line) => line.text.replace(/\t./g, "");

function drawSide(line, state, partner) {
  const side = make("div", line ? `side ${state}` : "side");
  if (!line) return side;
  const code = make("code", "");
  code.style.setProperty("--indent", `${indentOf(line)}ch`);
  const others = partner && new Set(tokensOf(partner));
  for (const token of tokensOf(line)) {
    const span = token[0] === " " ? token.slice(1) : make("span", token[0], token.slice(1));
    if (others && span.classList && !others.has(token)) span.classList.add("differs");
    code.append(span);
  }
  side.append(code);
  if (line.place) side.append(button("number", () => light(line.place, true), line.place[1]));
  side.place = line.place;
  return side;
}

function drawRow({ left, right, isPair, isSame }) {
  const compares = isPair && !isSame;
  const after = drawSide(right, isSame ? "" : "new", compares && left);
  return make("div", "row", ...(current.before ? [drawSide(left, isSame ? "" : "gone", compares && right)] : []), after);
}

// A button that draws the rows in its own place.
function fold(label, note, draw) {
  const element = button("fold", () => { element.replaceWith(...draw()); repaint(); }, label, make("span", "", note));
  return element;
}

// Each piece is a row to show, or a list of rows to fold away.
function drawPieces(pieces) {
  const drawn = pieces.slice(0, MOST_ROWS).map((piece) => (piece.rows
    ? fold(`${spell(piece.rows.length)} unchanged lines`, piece.within, () => drawPieces(piece.rows))
    : drawRow(piece)));
  const rest = pieces.slice(MOST_ROWS);
  return rest.length ? [...drawn, fold("Show more", "", () => drawPieces(rest))] : drawn;
}

function foldUnchanged(rows) {
  const isNear = (at) => rows.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1).some((row) => !row.isSame);
  const pieces = [];
  let within = "";
  rows.forEach((row, at) => {
    if (row.right && row.right.text.startsWith("\tkfunc")) within = plainText(row.right).replace(/ \{$/, "");
    if (isNear(at)) return pieces.push(row);
    if (!pieces.at(-1)?.rows) pieces.push({ rows: [] });
    pieces.at(-1).rows.push(row);
    pieces.at(-1).within = within;
  });
  return pieces.flatMap((piece) => (piece.rows?.length <= CONTEXT ? piece.rows : piece));
}

function drawEffects(step) {
  const changes = Object.keys(step.before ? step.after.counts : {})
    .map((metric) => [metric, step.after.counts[metric] - step.before.counts[metric]])
    .filter(([, change]) => change);
  byId("effects").replaceChildren(
    ...changes.map(([metric, change]) => (
      make("span", "chip", `${spellMetric(metric)} `, make("b", verdict(metric, change), spellChange(change))))),
    ...mostFirst(step === whole ? {} : step.rules).map(([rule, count]) => (
      make("span", "chip fired", count > 1 ? `${rule} \u00d7${spell(count)}` : rule))));
}

let current = null;

function show(step) {
  current?.button.removeAttribute("aria-current");
  current = step;
  step.button.setAttribute("aria-current", "step");
  step.button.scrollIntoView({ block: "nearest" });
  byId("title").textContent = step.name;
  byId("summary").textContent = step.summary;
  drawEffects(step);

  const after = linesOf(step.after);
  const rows = align(linesOf(step.before ?? step.after), after);
  byId("diff").className = step.before ? "" : "single";
  byId("diff").replaceChildren(...drawPieces(byId("whole").checked || !step.before ? rows : foldUnchanged(rows)));
  byId("diff").scrollTop = 0;
  showSurvivors(after);
  repaint();
}

// The source

const placeKey = (file, number) => `${number}:${file}`;
const sourceRows = new Map();

// Front ends put their own lines ahead of the text, and then a #line.
function numberLines(sources) {
  const files = new Map();
  for (const source of sources) {
    let [file, number] = [source.name, 1];
    for (const text of source.lines) {
      const directive = text.match(/^\s*#\s*line\s+(\d+)(?:\s+"(.*)")?/);
      if (directive) {
        [file, number] = [directive[2] ?? file, Number(directive[1])];
      } else if (!text.startsWith("// OpModuleProcessed")) {
        if (!files.has(file)) files.set(file, new Map());
        files.get(file).set(number++, text);
      }
    }
  }
  return files;
}

function drawSource() {
  for (const [file, texts] of numberLines(data.sources)) {
    byId("source").append(make("h2", "", file));
    for (const [number, text] of [...texts].sort((a, b) => a[0] - b[0])) {
      const row = make("div", "", make("span", "number", number), text);
      row.onclick = () => {
        light([file, number], false);
        byId("diff").querySelector(".lit")?.scrollIntoView({ block: "center" });
      };
      sourceRows.set(placeKey(file, number), { row, text });
      byId("source").append(row);
    }
  }
  byId("source").hidden = !sourceRows.size;
}

// Lines with no code left after this step are faint.
function showSurvivors(after) {
  const alive = new Set(after.filter((line) => line.place).map((line) => placeKey(...line.place)));
  for (const [key, { row }] of sourceRows) row.classList.toggle("alive", alive.has(key));
}

function describe(place) {
  if (!place) return byId("place").replaceChildren(HINT);
  const [file, number, ...calls] = place;
  const text = sourceRows.get(placeKey(file, number))?.text ?? "";
  byId("place").replaceChildren(`${file}:${number}`,
    ...calls.map((line) => `, inlined at line ${line}`), make("code", "", text.trim()));
}

// What the reader has picked out, which lasts from step to step

const HINT = "\u2191 \u2193 go through the passes. Click a name to follow it"
  + (data.places.some(Boolean) ? ", or a line number to see its source." : ".");
let [pickedName, litPlace] = [null, null];

function repaint() {
  const key = litPlace && placeKey(...litPlace);
  for (const side of byId("diff").querySelectorAll(".side"))
    side.classList.toggle("lit", Boolean(side.place) && placeKey(...side.place) === key);
  for (const name of byId("diff").querySelectorAll(".v, .g, .l"))
    name.classList.toggle("picked", name.textContent === pickedName);
  for (const [each, { row }] of sourceRows) row.classList.toggle("lit", each === key);
}

function light(place, scrolls) {
  litPlace = place;
  repaint();
  describe(place);
  if (scrolls) sourceRows.get(placeKey(...place))?.row.scrollIntoView({ block: "center" });
}

function go(step) {
  history.replaceState(null, "", `#${steps.indexOf(step)}`);
  show(step);
}

byId("diff").onclick = ({ target }) => {
  if (!target.matches(".v, .g, .l")) return;
  pickedName = target.textContent === pickedName ? null : target.textContent;
  repaint();
};
byId("diff").onmouseover = ({ target }) => describe(target.closest(".side")?.place ?? litPlace);
byId("whole").onchange = () => show(current);
document.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const shown = steps.filter((step) => step.lines);
  const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (way) {
    event.preventDefault();
    go(shown[shown.indexOf(current) + way] ?? current);
  } else if (event.key === "Escape") {
    pickedName = null;
    light(null, false);
  }
};

drawHeader();
drawChart();
drawSource();
describe(null);
const linked = steps[Number.parseInt(location.hash.slice(1))];
show(linked?.lines ? linked : whole);
byId("source").querySelector(".alive")?.scrollIntoView({ block: "center" });
