import { describeAction, describeItem, describeObjectChange, sendManifests, type ApplyOptions } from '../applying.js';
import { print, printData } from '../output.js';

export async function apply(options: ApplyOptions): Promise<void> {
  const result = await sendManifests(options);
  if (options.output !== 'table') return printData(options.output, result);
  for (const item of result.items) {
    print(`${describeItem(item)} ${describeAction(item)}${result.dryRun ? ' (dry run)' : ''}`);
    for (const { cluster, context, objects, note } of item.downstream ?? []) {
      const place = `  ${context ?? cluster}:`;
      for (const change of objects) {
        print(
          `${place} ${describeObjectChange(change)}${change.changes.length > 0 ? `: ${change.changes.join(', ')}` : ''}`,
        );
      }
      if (note) print(`${place} ${note}`);
    }
  }
}
