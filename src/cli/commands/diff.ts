import { structuredPatch } from 'diff';
import { stringify } from 'yaml';
import type { ObjectChange } from '../../api/apply-result.js';
import { CommandError, DIFF_EXIT } from '../exit.js';
import { print } from '../output.js';
import { describeItem, describeObjectChange, sendManifests, type ApplyCommandOptions } from './apply.js';

function asYaml(object: object | undefined): string {
  return object
    ? stringify(object, { version: '1.1', aliasDuplicateObjects: false, sortMapEntries: true, lineWidth: 0 })
    : '';
}

function hunksOf({ before, after }: ObjectChange): string[] {
  const { hunks } = structuredPatch('', '', asYaml(before), asYaml(after), '', '', { context: 3 });
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
}

/** Returns the same exit codes as `diff` and `kubectl diff`. */
export async function diff(options: Omit<ApplyCommandOptions, 'output'>): Promise<number> {
  const { items } = await sendManifests({ ...options, dryRun: true }).catch((error: unknown) => {
    throw error instanceof CommandError ? new CommandError(error.message, DIFF_EXIT.trouble) : error;
  });
  const differing = items.filter(({ action, downstream }) => action !== 'unchanged' || downstream);
  for (const item of differing) {
    print(`# ${describeItem(item)}`);
    for (const { cluster, context, objects, note } of item.downstream ?? []) {
      if (note) print(`# ${context ?? cluster}: ${note}`);
      for (const change of objects)
        print([`=== ${change.context ?? context}: ${describeObjectChange(change)}`, ...hunksOf(change)].join('\n'));
    }
  }
  const differs = differing.some(
    ({ action, downstream }) => action !== 'unchanged' || downstream?.some(({ objects }) => objects.length > 0),
  );
  if (differs) return DIFF_EXIT.differs;
  const isUnsure = items.some(({ downstream }) => downstream?.some(({ incomplete }) => incomplete));
  return isUnsure ? DIFF_EXIT.trouble : DIFF_EXIT.same;
}
