// What the site's own pages do beyond their figures: the switch between light and dark.
const root = document.documentElement;
const key = "mdp-bounds:theme";

function remember(act: () => void) {
  try {
    act();
  } catch {
    // A browser that refuses storage follows the system on each new page.
  }
}

remember(() => {
  root.dataset.theme = localStorage.getItem(key) ?? "";
});

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.closest(".theme"))) return;
  const theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
  root.dataset.theme = theme;
  remember(() => localStorage.setItem(key, theme));
});
