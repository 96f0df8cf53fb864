import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';

/** Real Chromium until the test ends. It can reach loopback alone. */
export async function openBrowser(executablePath) {
  const browser = await chromium.launch({
    executablePath,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  onTestFinished(() => browser.close());
  return browser;
}
