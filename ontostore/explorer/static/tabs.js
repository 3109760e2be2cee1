// The tabs over the side panels.
import { byId } from "./elements.js";

/** Gives a function that selects a panel by its id. */
export function setUpTabs() {
  const tabs = [...document.querySelectorAll('[role="tab"]')];
  const panelOf = (tab) => tab.getAttribute("aria-controls");

  function select(panel) {
    for (const tab of tabs) {
      const selected = panelOf(tab) === panel;
      tab.ariaSelected = String(selected);
      tab.tabIndex = selected ? 0 : -1;
      byId(panelOf(tab)).hidden = !selected;
    }
  }

  tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => select(panelOf(tab)));
    tab.addEventListener("keydown", ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!step) return;
      const next = tabs.at((index + step) % tabs.length);
      select(panelOf(next));
      next.focus();
    });
  });
  select(panelOf(tabs[0]));
  return select;
}
