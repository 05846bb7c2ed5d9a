import type { SettingName } from '../../api/setting-options.js';
import { createLog } from '../../platform/config/log.js';
import { readSettings } from '../../platform/config/settings.js';
import { EXIT } from '../exit.js';

export async function serve(flags: Partial<Record<SettingName, string>>): Promise<void> {
  const settings = readSettings(flags, process.env);
  const log = createLog(settings.logLevel);
  // Signals are caught from the start, so that one during start-up still stops the hub's own Postgres.
  const signalled = new Promise<string>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
  const { startHub } = await import('../../hub.js');
  const hub = await startHub(settings, log);
  log.info({ signal: await signalled }, 'Stopping');
  await hub.stop();
  // A hanging call to a context would otherwise keep the process alive until the call's deadline.
  process.exit(EXIT.ok);
}
