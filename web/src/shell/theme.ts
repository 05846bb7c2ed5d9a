import { createTheme, type CSSVariablesResolver } from '@mantine/core';

const field = { defaultProps: { size: 'sm', inputWrapperOrder: ['label', 'input', 'error', 'description'] } };

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  fontFamilyMonospace: "ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace",
  fontSizes: { xs: '0.75rem', sm: '0.8125rem', md: '0.8125rem', lg: '1rem', xl: '1.25rem' },
  headings: {
    fontWeight: '600',
    sizes: { h1: { fontSize: '1.375rem' }, h2: { fontSize: '0.875rem' }, h3: { fontSize: '0.8125rem' } },
  },
  colors: {
    brand: [
      '#eef2fd',
      '#dbe3fa',
      '#b6c6f4',
      '#9db3f7',
      '#8aa5f6',
      '#4d6fe0',
      '#2f55d4',
      '#2747b8',
      '#203a96',
      '#192d73',
    ],
    danger: [
      '#fdf0ef',
      '#fbdedb',
      '#f6bab4',
      '#f5948b',
      '#f2837a',
      '#d9453a',
      '#c0271d',
      '#a32018',
      '#861a14',
      '#691410',
    ],
    dark: [
      '#e4e7ec',
      '#c3c8d1',
      '#9aa2b0',
      '#6b7484',
      '#363c47',
      '#2a2f39',
      '#20242c',
      '#181b21',
      '#121419',
      '#0d0f13',
    ],
  },
  primaryColor: 'brand',
  primaryShade: 6,
  defaultRadius: 6,
  cursorType: 'pointer',
  respectReducedMotion: true,
  components: {
    Button: { defaultProps: { size: 'xs', fz: 'sm', fw: 500, h: 32 } },
    TextInput: field,
    Textarea: field,
    NativeSelect: field,
    // The menu's placeholder for the first focus is no menu item, and so no valid child of a menu.
    Menu: { defaultProps: { shadow: 'md', withInitialFocusPlaceholder: false, transitionProps: { duration: 0 } } },
  },
});

const shared = {
  '--mantine-color-text': 'var(--text)',
  '--mantine-color-dimmed': 'var(--muted)',
  '--mantine-color-placeholder': 'var(--muted)',
  '--mantine-color-error': 'var(--bad)',
  '--mantine-color-anchor': 'var(--accent)',
};

/** Mantine's own greys and red are too faint to read. */
export const cssVariables: CSSVariablesResolver = () => ({ variables: {}, light: shared, dark: shared });
