import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { withoutLease } from '../../src/lib/fence.js';
import { messageOf } from '../../src/lib/errors.js';
import { whyNoSandbox } from '../sandbox/index.js';
import { demoInSandbox, demoOnOwnClusters } from './on-kubernetes.js';
import { demoOnLoopback } from './on-loopback.js';
import { Stage } from './stage.js';

const USAGE = `Usage: npm run demo -- [options]

  --kubeconfig FILE     use your own test clusters, such as kind, instead of starting two
  --contexts A,B        which contexts of that file; needed when it has more than two
  --etcd-version X.Y.Z  with --kubeconfig: another version than the examples ask for
  --keep                keep running afterwards; the default in a terminal`;

const stage = new Stage();

async function exit(code: number): Promise<never> {
  await stage.clear();
  process.exit(code);
}

async function main(): Promise<void> {
  const text = { type: 'string' } as const;
  const flag = { type: 'boolean' } as const;
  const { values } = parseArgs({
    options: { kubeconfig: text, contexts: text, 'etcd-version': text, keep: flag, help: flag },
  });
  if (values.help) return console.log(USAGE);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void exit(0));

  const obstacle = whyNoSandbox();
  // npm runs scripts in the project's folder, not where the person typed the path.
  const kubeconfig = values.kubeconfig && resolve(process.env.INIT_CWD ?? '', values.kubeconfig);
  if (kubeconfig) await demoOnOwnClusters(stage, kubeconfig, values.contexts, values['etcd-version']);
  else if (obstacle) await demoOnLoopback(stage, obstacle);
  else await demoInSandbox(stage);
  await stage.etcdhub(['get']);
  console.log(`\nThe dashboard, for as long as the demo runs: ${stage.dashboardLink}`);

  if (!values.keep && !process.stdin.isTTY) return exit(0);
  const exports = Object.entries(stage.env).map((variable) => variable.join('='));
  stage.say('The demo keeps running. Ctrl-C stops it and removes what it made. In another terminal, try:');
  console.log(['', `export ${exports.join(' ')}`, ...stage.hints].join('\n  '));
  console.log(`\nThe API is described at ${stage.env.ETCDHUB_SERVER}/api/docs`);
}

await withoutLease(main).catch((error: unknown) => {
  // Ctrl-C also ends the command in progress, which is no failure.
  if (stage.isClearing) return exit(0);
  console.error(messageOf(error));
  return exit(1);
});
