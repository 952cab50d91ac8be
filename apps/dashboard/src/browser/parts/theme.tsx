import { Moon } from 'lucide-react';
import type { ReactNode } from 'react';

const KEY = 'muster-theme';

export function applySavedTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? 'system';
}

export function ThemeButton(): ReactNode {
  return (
    <button
      className="button quiet"
      aria-label="Switch between light and dark"
      title="Light or dark"
      onClick={flip}
    >
      <Moon />
    </button>
  );
}

/** Flipping back follows the system again. */
function flip(): void {
  if (localStorage.getItem(KEY)) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark');
  applySavedTheme();
}
