// Signs in with the key that `backpost serve` put after the #, and takes it out of the history.
"use strict";
document.forms[0].token.value = location.hash.slice(1);
history.replaceState(null, "", "/");
document.forms[0].submit();
