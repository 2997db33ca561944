// What every page does: the light and dark switch, local times, and marking the section being read.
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

  // The page holds a time in UTC. This rewrites it in the reader's zone, in the same layout.
  const FORMAT = new Intl.DateTimeFormat("en", {
    day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short",
  });
  function showLocalTimes() {
    for (const time of document.querySelectorAll("[data-utc]")) {
      const at = Object.fromEntries(FORMAT.formatToParts(new Date(time.dateTime)).map(({ type, value }) => [type, value]));
      const clock = time.dataset.utc === "day" ? "" : `, ${at.hour}:${at.minute} ${at.timeZoneName}`;
      time.textContent = `${at.day} ${at.month} ${at.year}${clock}`;
    }
  }
  document.addEventListener("DOMContentLoaded", showLocalTimes);
  document.addEventListener("refreshed", showLocalTimes);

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
