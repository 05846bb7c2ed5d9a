// What the hub costs at the scale of a fleet. docs/reference/performance.md gives the method. Usage: npm run bench -- --help
import { cpus, totalmem } from 'node:os';
import { Argument, Command } from 'commander';
import { describe, presented, type Figure } from './figures.js';
import { backup } from './parts/backup.js';
import { create } from './parts/create.js';
import { hang } from './parts/hang.js';
import { list } from './parts/list.js';
import { LOG_PARTS } from './parts/log.js';
import { native } from './parts/native.js';
import { poll } from './parts/poll.js';
import { real } from './parts/real.js';
import { replicas } from './parts/replicas.js';
import { soak } from './parts/soak.js';
import { Rig } from './rig.js';
import { FULL, QUICK } from './scales.js';

const PARTS = { poll, hang, real, create, list, backup, native, replicas, ...LOG_PARTS, soak };
type PartName = keyof typeof PARTS;

const command = new Command('npm run bench --')
  .description('Measures the hub beside its baselines. A missed target is reported, and is no failure.')
  .addArgument(new Argument('[part...]', 'by default all').choices(Object.keys(PARTS)))
  .option('--json', 'print the figures as JSON when all have been measured')
  .option('--quick', 'a small run, which only shows that the benchmark works')
  .parse();
const { json, quick = false } = command.opts<{ json?: boolean; quick?: boolean }>();
const parts = (command.args.length > 0 ? command.args : Object.keys(PARTS)) as PartName[];
const say = json ? console.error : console.log;

const rig = await Rig.start(quick ? QUICK : FULL);
const machine = {
  cores: cpus().length,
  processor: cpus()[0]?.model,
  memoryGib: Math.round(totalmem() / 2 ** 30),
  node: process.versions.node,
  etcd: rig.build.version,
};
const figures: (Figure & { part: PartName })[] = [];
say(
  `${machine.cores} cores of ${machine.processor}, ${machine.memoryGib} GiB, Node ${machine.node}, etcd ${machine.etcd}`,
);
try {
  for (const part of parts) {
    say(part);
    await rig.scoped(async () => {
      for await (const figure of PARTS[part](rig)) {
        if (!Number.isFinite(figure.value)) throw new Error(`"${figure.name}" could not be measured.`);
        // The targets are for the full size.
        const shown = quick ? { ...figure, target: undefined } : figure;
        say(describe(shown));
        figures.push({ part, ...presented(shown) });
      }
    });
  }
} finally {
  await rig.stop();
}
if (json) console.log(JSON.stringify({ quick, machine, figures }, null, 2));
