// The card that creates and opens projects. Once another is open, the page loads afresh.

import { h } from "/widget/dom.js";
import { button, card, named, notice } from "../kit/parts.js";

export function projectsCard(view) {
  const { app, form, contents } = view;
  const open = (name, create) => view.act("projects", () => app.call("open_project", { name, create }));
  const onsubmit = (event) => {
    event.preventDefault();
    open(form.project, true);
  };
  const name = h("input.grow", {
    type: "text",
    dir: "auto",
    value: form.project,
    "aria-label": "Project name or folder",
    placeholder: "A name, or a folder's path",
    oninput: (event) => view.edit({ project: event.target.value }),
  });
  const entry = (title, detail, onclick) =>
    h(
      "li",
      h(
        "button.recent",
        { onclick },
        h("strong", named(title)),
        h("span.clip.muted.small", { title: detail }, detail),
      ),
    );
  const others = contents.recent.map((project) =>
    entry(project.name, project.folder, () => open(project.folder, false)),
  );
  if (!app.status.demo) {
    others.push(
      entry("Demo", "Three made-up systems on a dozen questions", () =>
        view.act("projects", () => app.call("open_demo")),
      ),
    );
  }
  return card(
    "Projects",
    null,
    h(
      ".stack",
      h("p.muted.small", "This one is in ", named(contents.folder)),
      h(
        "form.row",
        { onsubmit },
        name,
        h("button.button", "Create"),
        button("Open", () => open(form.project, false)),
      ),
      view.errors.projects && notice("error", view.errors.projects),
      others.length > 0 && h("div", h("h3", "Open another"), h("ul", others)),
    ),
  );
}
