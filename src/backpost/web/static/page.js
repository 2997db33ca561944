// What every page does: the light and dark switch, and marking the section being read.
"use strict";
(() => {
  const root = document.documentElement;
  const KEY = "backpost-theme";
  // Browsers may deny storage to a file opened from disk; the choice then lasts for the visit.
  try {
    if (localStorage[KEY]) root.dataset.theme = localStorage[KEY];
  } catch {}

  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-switch]")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    try {
      localStorage[KEY] = root.dataset.theme;
    } catch {}
  });

  document.addEventListener("DOMContentLoaded", () => {
    const links = [...document.querySelectorAll(".sections a")];
    const observer = new IntersectionObserver(
      (entries) => {
        const reached = entries.findLast((entry) => entry.isIntersecting);
        if (!reached) return;
        for (const link of links) {
          link.ariaCurrent = link.hash === `#${reached.target.id}` ? "true" : null;
          if (link.ariaCurrent) link.parentNode.scrollLeft = link.offsetLeft - 120;
        }
      },
      { rootMargin: "-25% 0px -74% 0px" },
    );
    for (const link of links) observer.observe(document.querySelector(link.hash));
  });
})();
