// A captain's page. The link's secret follows the # in its address, and is sent only as a header.
"use strict";
(() => {
  const team = document.getElementById("team");
  const find = (selector) => team.querySelector(selector);

  async function show(path, options) {
    const headers = { Authorization: `Bearer ${encodeURIComponent(location.hash.slice(1))}` };
    const response = await fetch(path, { headers, ...options }).catch(() => {
      throw new Error("The server cannot be reached. Check your connection, and try again.");
    });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!response.ok) {
      throw new Error(page.getElementById("problem")?.textContent ?? `The server answered ${response.status}.`);
    }
    team.replaceChildren(...page.body.childNodes);
  }

  function showError(error) {
    const notice = find("#answer") ?? team.appendChild(document.createElement("div"));
    Object.assign(notice, { className: "notice alarm", hidden: false, textContent: error.message });
  }

  team.addEventListener("submit", async (event) => {
    event.preventDefault();
    const [form, button] = [event.target, find("button")];
    const megabytes = [...form.files.files].reduce((sum, file) => sum + file.size, 0) / 2 ** 20;
    Object.assign(button, { disabled: true, textContent: "Sending…" });
    if (megabytes > Number(form.dataset.mostMb)) {
      showError(new Error(`That is over ${form.dataset.mostMb} MB. Send only this series.`));
    } else {
      await show("/captain/submissions", { method: "POST", body: new FormData(form) }).catch(showError);
    }
    Object.assign(button, { disabled: false, textContent: "Send" });
    find("#answer").focus();
  });

  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    const [input, all] = [find("[type=file]"), new DataTransfer()];
    if (!input) return;
    for (const file of [...input.files, ...event.dataTransfer.files]) all.items.add(file);
    input.files = all.files;
  });
  addEventListener("hashchange", () => location.reload());
  show("/captain/fixtures").catch(showError);
})();
