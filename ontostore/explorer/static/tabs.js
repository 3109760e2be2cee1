// The tabs over the side panels.
import { byId } from "./elements.js";

/** `choose(panel)` hears of the user's choice. Gives a function that shows a panel, by its id. */
export function setUpTabs(choose) {
  const tabs = [...document.querySelectorAll('[role="tab"]')];
  const panelOf = (tab) => tab.getAttribute("aria-controls");

  function select(panel) {
    const chosen = tabs.find((tab) => panelOf(tab) === panel) ?? tabs[0];
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(panelOf(tab)).hidden = tab !== chosen;
    }
  }

  function take(tab) {
    select(panelOf(tab));
    tab.focus();
    choose(panelOf(tab));
  }

  for (const tab of tabs) {
    tab.addEventListener("click", () => take(tab));
    tab.addEventListener("keydown", ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const offered = tabs.filter(({ hidden }) => !hidden);
      if (step) take(offered.at((offered.indexOf(tab) + step) % offered.length));
    });
  }
  return select;
}
