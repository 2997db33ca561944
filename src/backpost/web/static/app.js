// The server's pages: uploads with progress, and forms that answer as they are changed.
"use strict";
(() => {
  const FILES_PER_REQUEST = 25;
  const POLL_MS = 300;
  const WATCH_POLL_MS = 1000;
  const LIST_REFRESH_MS = 4000; // while the watcher is busy, so that rows stay still enough to click
  const STATUSES = {
    added: ["New", "good"], fuller: ["Fuller copy", "good"], refreshed: ["Refreshed", "good"],
    known: ["Already here", ""], duplicate: ["Duplicate", ""], removed: ["Removed earlier", "warning"],
    conflict: ["Conflicts", "warning"], failed: ["Failed", "alarm"],
  };
  const find = (selector) => document.querySelector(selector);
  const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
  const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

  function add(parent, tag, properties) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
  }

  // Replace one element with its counterpart in another page of ours. The latest request wins.
  const latest = new Map();
  async function refresh(id, url, options) {
    const request = fetch(url, options).then((response) => response.text());
    latest.set(id, request);
    const fresh = new DOMParser().parseFromString(await request, "text/html").getElementById(id);
    const shown = document.getElementById(id);
    if (fresh && latest.get(id) === request && !fresh.isEqualNode(shown)) shown.replaceWith(fresh);
    document.dispatchEvent(new Event("refreshed"));
  }

  function update(event) {
    const form = event.target.closest("form[data-updates]");
    if (!form || (event.type === "input" && !form.hasAttribute("data-live"))) return;
    event.preventDefault();
    if (!form.checkValidity()) return;
    const fields = [...new FormData(form)].filter(([, value]) => value !== "");
    const url = `${location.pathname}?${new URLSearchParams(fields)}`;
    if (form.hasAttribute("data-remember")) history.replaceState(null, "", url);
    refresh(form.dataset.updates, url).catch(() => form.submit());
  }
  document.addEventListener("input", update);
  document.addEventListener("submit", update);

  // A sheet is read as soon as it is chosen. It stays in the form, to be sent again and stored.
  document.addEventListener("change", ({ target }) => {
    const form = target.closest("form[data-previews]");
    if (!form?.checkValidity()) return;
    refresh(form.dataset.previews, form.action, { method: "POST", body: new FormData(form) }).catch(() => form.submit());
  });

  document.addEventListener("click", ({ target }) => {
    if (target.matches("[data-ticks-all]")) for (const box of target.form.querySelectorAll("[name=match]")) box.checked = target.checked;
    if (target.matches("[data-copies]")) {
      const link = target.parentNode.querySelector("input");
      link.select();
      navigator.clipboard?.writeText(link.value).then(() => (target.textContent = "Copied"), () => {});
    }
  });
  document.addEventListener("submit", (event) => {
    const question = event.submitter?.dataset.asks;
    if (question && !confirm(question)) event.preventDefault();
    if (event.target.elements.by?.value) localStorage["backpost-admin"] = event.target.elements.by.value;
  });
  for (const name of document.querySelectorAll("[name=by]")) name.value ||= localStorage["backpost-admin"] ?? "";
  for (const zone of document.querySelectorAll("[data-own-zone]")) zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;

  if (!find("#upload")) return;
  const [bar, status, outcomes] = ["progress", "[role=status]", "ul"].map((part) => find(`#progress ${part}`));
  let queue = Promise.resolve();
  let busy = 0;

  // fetch cannot tell how much of an upload has gone.
  function post(url, body, onProgress) {
    return new Promise((resolve, reject) => {
      const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
      request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
      request.onload = () => request.status < 300
        ? resolve(request.response)
        : reject(new Error(request.response?.error ?? `The server answered ${request.status}.`));
      request.onerror = () => reject(new Error("It could not be sent. Check that the server is running, and that this is a file and not a folder."));
      request.open("POST", url);
      request.send(body);
    });
  }

  function showOutcome(result) {
    const [words, tone] = STATUSES[result.status ?? "failed"] ?? [result.status, ""];
    const line = add(outcomes, "li");
    add(line, "span", { className: `badge ${tone}`, textContent: words });
    if (result.error) {
      line.append(result.error);
      outcomes.prepend(line);
      return;
    }
    const name = add(line, result.status === "removed" ? "span" : "a", { textContent: result.file });
    name.href = `/matches/${encodeURIComponent(result.match_id)}`;
    const message = result.status === "removed" ? 'To let it in again, see "Retag or remove" on the matches page.' : result.message;
    if (message) add(line, "small", { textContent: ` ${message}` });
  }

  // A sidecar travels in the same request as its replay, and each zip travels alone.
  function inRequests(files) {
    const stem = (file) => file.name.toLowerCase().replace(/\.sig$/, "").replace(/\.replay$/, "");
    const isZip = (file) => /\.zip$/i.test(file.name);
    const requests = [];
    for (const file of files.filter((one) => !isZip(one)).sort((a, b) => stem(a).localeCompare(stem(b)))) {
      const last = requests.at(-1);
      if (last && (last.length < FILES_PER_REQUEST || stem(last.at(-1)) === stem(file))) last.push(file);
      else requests.push([file]);
    }
    return [...requests, ...files.filter(isZip).map((file) => [file])];
  }

  async function send(files, report) {
    const body = new FormData(find("#upload"));
    for (const file of files) body.append("files", file);
    const megabytes = files.reduce((sum, file) => sum + file.size, 0) / 2 ** 20;
    const limit = Number(find("#upload").dataset.limitMb);
    if (megabytes > limit) throw new Error(`It is over the limit of ${limit} MB. Send it in smaller parts.`);
    await follow(await post("/api/v1/import?wait=false", body, (share) => report(share / 5, [])), report);
  }

  async function follow(job, report) {
    for (let shown = 0; ; ) {
      report(0.2 + (0.8 * job.done) / (job.total || Infinity), job.results.slice(shown));
      shown = job.results.length;
      if (job.finished) return;
      await pause(POLL_MS);
      const response = await fetch(`/api/v1/imports/${job.id}`);
      job = await response.json();
      if (!response.ok) throw new Error(job.error);
    }
  }

  async function importFiles(files) {
    const results = [];
    let sent = 0;
    find("#progress").hidden = false;
    for (const some of inRequests(files)) {
      const report = (share, fresh) => {
        results.push(...fresh);
        fresh.forEach(showOutcome);
        bar.value = (sent + share * some.length) / files.length;
        status.textContent = results.length ? `Importing: ${counted(results.length, "file")} done` : "Importing…";
      };
      await send(some, report).catch((error) =>
        report(1, some.map((file) => ({ error: `${file.name}: ${error.message}` }))));
      sent += some.length;
    }
    await finish(results);
  }

  async function finish(results) {
    await refresh("library", location.href).catch(() => {});
    const added = results.filter((result) => result.status === "added").length;
    const failed = results.filter((result) => result.error).length;
    status.textContent = `${counted(results.length, "file")}: ${added} new${failed ? `, ${failed} failed` : ""}.`;
  }

  // Files that were dropped on the program. If they hold one match, its report opens.
  async function openFiles(ticket) {
    const results = [];
    history.replaceState(null, "", "/");
    find("#progress").hidden = false;
    status.textContent = "Opening…";
    const report = (share, fresh) => {
      results.push(...fresh);
      fresh.forEach(showOutcome);
      bar.value = share;
      if (results.length) status.textContent = `Opening: ${counted(results.length, "file")} done`;
    };
    await post("/open", new URLSearchParams({ ticket }), () => {})
      .then((job) => follow(job, report))
      .catch((error) => report(1, [{ error: error.message }]));
    const isOneMatch = results.every((result) => result.match_id && result.status !== "removed" && result.match_id === results[0].match_id);
    if (results.length && isOneMatch) return location.assign(`/matches/${encodeURIComponent(results[0].match_id)}`);
    await finish(results);
    find("#progress").scrollIntoView({ block: "nearest" });
  }
  const ticket = new URLSearchParams(location.search).get("open");
  if (ticket) openFiles(ticket);

  // Keep the watcher's card, and the list below it, up to date while the page is in view.
  async function followWatcher() {
    let [listed, listedAt] = [find("#watching").dataset.revision, 0];
    for (;;) {
      await pause(WATCH_POLL_MS);
      if (document.hidden) continue;
      const answers = await refresh("watching", "/watching").then(() => true, () => false);
      find("#stopped").hidden = answers;
      find("#watching").hidden = !answers;
      const { revision, busy } = find("#watching").dataset;
      if (revision === listed || (busy !== undefined && Date.now() - listedAt < LIST_REFRESH_MS)) continue;
      [listed, listedAt] = [revision, Date.now()];
      const parts = [find("#library form:focus-within") ? "found" : "library", ...(busy === undefined ? ["mine"] : [])];
      await Promise.all(parts.map((id) => refresh(id, location.href))).catch(() => {});
    }
  }
  if (find("#watching")) followWatcher();

  function enqueue(files) {
    if (!files.length) return;
    busy++;
    queue = queue.then(() => importFiles(files)).finally(() => busy--);
  }

  async function filesIn(entry) {
    if (entry.isFile) return [await new Promise((...settle) => entry.file(...settle))];
    const [reader, found] = [entry.createReader(), []];
    for (let some; (some = await new Promise((...settle) => reader.readEntries(...settle))).length; ) {
      found.push(...(await Promise.all(some.map(filesIn))).flat());
    }
    return found.filter((file) => /\.(replay|zip|sig)$/i.test(file.name) && !file.name.startsWith("._"));
  }

  find("#upload input[type=file]").addEventListener("change", ({ target }) => {
    enqueue([...target.files]);
    target.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
    });
  }
  document.addEventListener("drop", async ({ dataTransfer }) => {
    const dropped = [...dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
    });
    enqueue((await Promise.all(dropped)).flat());
  });
  addEventListener("beforeunload", (event) => busy && event.preventDefault());
})();
