// Signs in with the key that `backpost serve` put after the #, and takes it out of the history.
"use strict";
(() => {
  const [form, home] = [document.forms[0], `/${location.search}`];
  form.token.value = location.hash.slice(1);
  history.replaceState(null, "", home);
  // The query may name files to open, so it is kept. A refused key is sent again to show why.
  fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)), redirect: "manual" })
    .then((response) => (response.type === "opaqueredirect" ? location.replace(home) : form.submit()));
})();
