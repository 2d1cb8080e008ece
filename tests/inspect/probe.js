// Added to the end of a report. It uses the page as a reader would, and leaves what it saw as JSON.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((element) => element.textContent);
  const find = (selector, text) => all(selector).find((element) => element.textContent.includes(text));
  const title = () => texts("#title")[0];
  const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
  const code = (side) => side.querySelector("code")?.textContent ?? null;

  const seen = { opened: title(), name: texts("h1")[0], totals: texts("#totals div"), steps: {} };
  seen.chart = all(".step").map((step) => ({
    cells: [...step.children].map((cell) => cell.textContent),
    share: parseFloat(step.querySelector(".size").style.getPropertyValue("--share")),
    changed: !step.disabled,
  }));
  seen.rules = all(".rule").map((rule) => [...rule.children].map((cell) => cell.textContent));
  seen.folded = all(".row").length;
  all(".fold")[0].click();
  seen.unfolded = all(".row").length;

  document.getElementById("whole").click();
  for (const step of all(".step:enabled")) {
    step.click();
    for (let more; (more = all(".fold")[0]);) more.click();
    seen.steps[title()] ??= {
      rows: all(".row").map((row) => [...row.children].map(code)),
      gone: all(".gone").map(code), added: all(".new").map(code), fired: texts(".fired"),
    };
  }
  const [left, right] = [...all(".row")[0].children].map((side) => side.getBoundingClientRect());
  seen.sideBySide = left.top === right.top && left.right <= right.left && left.width > 100;

  press("ArrowUp");
  seen.above = title();
  all(".rule")[0]?.click();
  seen.ofRule = title();

  all(".step").at(-1).click();
  const side = all(".side:last-child").find((each) => each.textContent.includes("sqrt"));
  side?.querySelector(".number")?.click();
  seen.source = { lit: texts("#source .lit"), place: texts("#place")[0], faint: texts("#source div:not(.alive)") };
  side?.querySelector(".v").click();
  seen.picked = texts(".picked");
  find("#source div", "colour = ")?.click();
  seen.litCode = all(".side:last-child.lit").map(code);

  seen.intruders = all("img, b.intruder").length + Number("intruded" in window);
  seen.fetched = performance.getEntriesByType("resource").length;
  document.body.replaceChildren(Object.assign(document.createElement("pre"), { textContent: JSON.stringify(seen) }));
}
