// The views, chosen by the address's fragment.

import { api, show } from "./dom.js";
import { gridView } from "./grid.js";
import { headingView } from "./heading.js";
import { reviewView } from "./review.js";
import { suggestView } from "./suggest.js";

const views = new Map(Object.entries({ suggest: suggestView, review: reviewView, heading: headingView, grid: gridView }));
let leaving = new AbortController();

function route() {
  const [asked, query] = location.hash.slice(1).split(/\?(.*)/s);
  const name = views.has(asked) ? asked : "suggest";
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.setAttribute("aria-current", tab.hash === `#${name}` ? "page" : "false");
    if (tab.hash === `#${name}`) document.title = `${tab.textContent} · meshkb`;
  }
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  show(document.getElementById("view"), async () => {
    const status = await api("status");
    const [headings, articles] = [status.headings, status.articles].map((n) => n.toLocaleString("en"));
    const stale = status.nextBuild === "nothing to do" ? "" : " · changed since the last build";
    document.getElementById("counts").textContent = `${headings} headings · ${articles} articles${stale}`;
    return views.get(name)(Object.fromEntries(new URLSearchParams(query)), status, signal);
  });
}

addEventListener("hashchange", route);
route();
