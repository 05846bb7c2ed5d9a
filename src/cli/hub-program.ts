import type { Command } from 'commander';
import { flagOf, SETTING_OPTIONS, variableOf, type SettingOption } from '../api/setting-options.js';
import { clientCommand, dryRun, listOutput, namespace, run, timeout, yes } from './options.js';

function addDumpCommands(program: Command): void {
  const dump = program.command('dump').description('review what a loaded dump of the database has brought back');
  clientCommand(dump, 'status', 'list the tokens, users, policies and retentions that wait', listOutput()).action(
    run(() => import('./commands/dump.js'), 'dumpStatus'),
  );
  clientCommand(
    dump,
    'confirm [kind] [name]',
    'say that a token, cluster, backup, schedule or user still holds; without a name, all of them, and it asks first',
    yes(),
  ).action(run(() => import('./commands/dump.js'), 'dumpConfirm'));
}

export function addHubCommands(program: Command): void {
  const serve = program.command('serve').description('run the hub');
  for (const [name, { value, help, default: fallback }] of Object.entries<SettingOption>(SETTING_OPTIONS)) {
    const description = `${help} (${variableOf(name)}${fallback ? `, default ${fallback}` : ''})`;
    serve.option(`${flagOf(name)} <${value}>`, description);
  }
  serve.action(run(() => import('./commands/serve.js'), 'serve'));
  clientCommand(program, 'replicas', 'list the hubs that share the database', listOutput()).action(
    run(() => import('./commands/replicas.js'), 'replicas'),
  );
  clientCommand(
    program,
    'confirm <cluster>',
    'have the hub manage a cluster again that is ahead of its database, and trust the deletionPolicy that a dump gave it',
    namespace(),
    dryRun(),
    timeout('1m'),
  )
    .summary('manage a cluster again after the database was restored')
    .action(run(() => import('./commands/confirm.js'), 'confirm'));
  addDumpCommands(program);
  program
    .command('crds')
    .description('print the custom resource definitions')
    .action(run(() => import('./commands/crds.js'), 'crds'));
}
