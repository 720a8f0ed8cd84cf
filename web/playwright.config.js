import { defineConfig } from '@playwright/test';
import { browserOptions } from './tests/homes.js';

export default defineConfig({
  testDir: 'tests',
  workers: 1,
  forbidOnly: true,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  reporter: 'list',
  use: { launchOptions: browserOptions, viewport: { width: 1440, height: 900 }, actionTimeout: 60_000 },
  projects: [{ name: 'served', grepInvert: /@site/ }, { name: 'site', grepInvert: /@served/ }],
});
