import { createTheme, type CSSVariablesResolver } from '@mantine/core';

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  headings: {
    fontWeight: '650',
    sizes: { h1: { fontSize: '1.5rem' }, h2: { fontSize: '1rem' }, h3: { fontSize: '0.875rem' } },
  },
  primaryColor: 'brand',
  primaryShade: 6,
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  colors: {
    brand: [
      '#eef2ff',
      '#e0e7ff',
      '#c7d2fe',
      '#b4befe',
      '#a5b4fc',
      '#6366f1',
      '#4f46e5',
      '#4338ca',
      '#3730a3',
      '#312e81',
    ],
    dark: [
      '#e3e6ee',
      '#c0c6d4',
      '#a0a8ba',
      '#8a93a8',
      '#323949',
      '#272d3b',
      '#1e2330',
      '#171b25',
      '#10131b',
      '#0b0d13',
    ],
  },
  components: {
    // Above the notifications, which would otherwise cover a menu in their corner.
    Menu: { defaultProps: { zIndex: 500 } },
    Paper: { defaultProps: { radius: 'md' } },
    Table: { defaultProps: { verticalSpacing: 7, horizontalSpacing: 'sm' } },
    Tooltip: {
      defaultProps: {
        multiline: true,
        maw: 340,
        withArrow: true,
        events: { hover: true, focus: true, touch: true },
      },
    },
    Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 600 } },
    Modal: { defaultProps: { closeButtonProps: { 'aria-label': 'Close' } } },
    Drawer: { defaultProps: { position: 'right', closeButtonProps: { 'aria-label': 'Close' } } },
    Notification: { defaultProps: { closeButtonProps: { 'aria-label': 'Close' } } },
  },
});

const DARKER = { red: '#b91c1c', orange: '#9a3412', yellow: '#854d0e', green: '#166534', teal: '#115e59' };

const TINTED = ['brand', 'gray', 'blue', ...Object.keys(DARKER)];

/** The library's own greys and warm colours are too faint for small text on white, and muddy on dark. */
export const cssVariablesResolver: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-text': '#171b25',
    '--mantine-color-dimmed': '#586174',
    '--mantine-color-placeholder': '#6b7385',
    '--mantine-color-error': DARKER.red,
    ...Object.fromEntries(
      Object.entries(DARKER).flatMap(([name, colour]) =>
        ['text', 'light-color', 'filled', 'outline'].map((use) => [`--mantine-color-${name}-${use}`, colour]),
      ),
    ),
  },
  dark: {
    '--mantine-color-error': '#fca5a5',
    '--mantine-color-red-filled': DARKER.red,
    ...Object.fromEntries(
      TINTED.flatMap((name) => [
        [
          `--mantine-color-${name}-light`,
          `color-mix(in srgb, var(--mantine-color-${name}-5) 17%, transparent)`,
        ],
        [
          `--mantine-color-${name}-light-hover`,
          `color-mix(in srgb, var(--mantine-color-${name}-5) 25%, transparent)`,
        ],
        [`--mantine-color-${name}-light-color`, `var(--mantine-color-${name}-2)`],
      ]),
    ),
  },
});
