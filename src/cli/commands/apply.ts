import { KINDS } from '../../api/kinds.js';
import {
  describeItem,
  describeObjectChange,
  sendManifests,
  withChanges,
  type ApplyCommandOptions,
} from '../applying.js';
import { fullNameOf } from '../object-ref.js';
import { dryRunMark, isDataFormat, print, printData } from '../output.js';

export async function apply(options: ApplyCommandOptions): Promise<void> {
  const result = await sendManifests(options);
  if (isDataFormat(options.output)) return printData(options.output, result);
  if (options.output === 'name')
    return print(result.items.map((item) => fullNameOf(KINDS[item.kind].plural, item)).join('\n'));
  for (const item of result.items) {
    print(`${describeItem(item)}${dryRunMark(result)}`);
    for (const { cluster, context, objects, note } of item.downstream ?? []) {
      const place = `  ${context ?? cluster}:`;
      for (const change of objects) print(`${place} ${withChanges(describeObjectChange(change), change)}`);
      if (note) print(`${place} ${note}`);
    }
  }
}
