import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';

const PROGRAM_NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const FLAGS = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--no-proxy-server'];

const AWAIT_TRANSITIONS = `Promise.allSettled(
  document.getAnimations().filter((one) => one instanceof CSSTransition).map((one) => one.finished),
).then(() => undefined)`;

export const chromiumPath =
  process.env.ETCDHUB_TEST_CHROMIUM ??
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => PROGRAM_NAMES.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export const NO_CHROMIUM = 'There is no chromium on the PATH. Install it, or set ETCDHUB_TEST_CHROMIUM.';

export function startBrowser(): Promise<Browser> {
  if (!chromiumPath) throw new Error(NO_CHROMIUM);
  // The browser resolves no name, so that nothing in a page or in Chromium itself can leave the machine.
  const args = [...FLAGS, '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  return chromium.launch({ executablePath: chromiumPath, args });
}

/** A page with storage of its own. `faults` collects what no page may do: throw, break its policy, or ask another server. */
export async function openPage(browser: Browser, url: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    reducedMotion: 'reduce',
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(String(error)));
  page.on('dialog', (dialog) => faults.push(`A script opened a dialog: ${dialog.message()}`));
  page.on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`It asked for ${request.url()}`);
  });
  page.on('console', (message) => {
    // A refusal by the API is logged too, and is no fault.
    if (message.type() === 'error' && !message.location().url.includes('/api/v1/')) faults.push(message.text());
  });
  await page.goto(url);
  return { page, faults };
}

/** Checks the page by every rule of axe that is on by default: WCAG A and AA, and axe's best practices. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  await page.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
  // A change of the colour scheme fades some colours, and axe would measure one that is halfway.
  await page.evaluate(AWAIT_TRANSITIONS);
  await page.evaluate(`void (window.axe ?? (() => { ${axe.source} })())`);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}
