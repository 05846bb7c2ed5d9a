import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { availableEtcdLines, startSandbox, type EtcdLine } from './index.js';

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { etcd: { type: 'string' }, help: { type: 'boolean', short: 'h' } },
  });
  if (values.help) return console.log('Usage: tsx test/sandbox/up.ts [names...] [--etcd 3.6,3.7]');

  const sandbox = await startSandbox({
    clusters: positionals.length > 0 ? positionals : ['east'],
    etcdLines: (values.etcd?.split(',') as EtcdLine[] | undefined) ?? (await availableEtcdLines()).slice(-1),
    progress: console.error,
  });
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => void sandbox.stop().catch(fail));
  }

  const handles = JSON.stringify({ clusters: sandbox.clusters, etcd: sandbox.etcd });
  const handlesPath = join(dirname(sandbox.clusters[0]?.folder ?? ''), 'handles.json');
  await writeFile(handlesPath, handles);
  for (const { name, kubeconfigPath } of sandbox.clusters) console.error(`${name}: KUBECONFIG=${kubeconfigPath}`);
  console.error(`The handles are in ${handlesPath}. Ctrl-C stops the sandbox and removes it.`);
  console.log(handles);
}

function fail(error: unknown): never {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}

await main().catch(fail);
