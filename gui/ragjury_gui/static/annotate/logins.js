// The logins that the owner hands out.

import { h } from "/widget/dom.js";
import { button, card, confirm, named } from "../kit/parts.js";
import { above, ask, showDialog } from "./forms.js";

export function loginsCard(view) {
  const { app } = view;
  const person = (name) =>
    h(
      "li.row",
      h("span.grow", named(name)),
      button("Revoke", () => view.act("logins", () => revoke(app, name)), { class: "quiet" }),
    );
  const purpose = app.user.logins
    ? "Someone with a login reaches their own checks, and nothing else."
    : [
        "To let colleagues label from their own machines, start ragjury with ",
        h("code.flag", "--host"),
        ". Only then are logins asked for.",
      ];
  return card(
    "Logins",
    button("Add a login", () => view.act("logins", () => add(app, view.listing.logins))),
    h("p.muted.small", purpose),
    view.listing.logins.length > 0 && h("ul.people", view.listing.logins.map(person)),
    view.said("logins"),
  );
}

async function add(app, known) {
  const name = h("input", { type: "text", dir: "auto", required: true, maxlength: 80 });
  const fields = [
    above("Their name", name),
    h("p.muted.small", "A name that has a login gets a new password, and the old one stops working."),
  ];
  const login = await ask("Add a login", fields, "Make a password", async () => {
    const taken = known.find(
      (each) => each.toLowerCase() === name.value.trim().split(/\s+/).join(" ").toLowerCase(),
    );
    const loss = [
      named(taken),
      " has a login. Their password stops working, and they are signed out at once. Their labels stay.",
    ];
    if (taken && !(await confirm("Replace this password?", loss, "Replace"))) return null;
    return app.call("add_login", { name: name.value });
  });
  if (!login) return;
  showDialog(
    "Pass this on now",
    h(
      "form.stack",
      { method: "dialog" },
      h("p", "This is the password of ", named(login.name), ". It is not stored, and cannot be shown again."),
      h("input.password", {
        type: "text",
        readonly: true,
        value: login.password,
        "aria-label": "Password",
        onfocus: (event) => event.target.select(),
      }),
      h(".row.end", h("button.button.primary", "Done")),
    ),
  );
}

async function revoke(app, name) {
  const agreed = await confirm(
    "Revoke this login?",
    [named(name), " is signed out at once, and can no longer sign in. Their labels stay."],
    "Revoke",
  );
  if (agreed) await app.call("remove_login", { name });
}
