import { basename } from 'node:path';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Vitest orders files by size, and would leave one worker alone with one of these files at the end. */
const LONG_FOR_THEIR_SIZE = [
  'move-chaos',
  'live-move',
  'chaos',
  'release-moves',
  'provider-contract',
  'spread',
  'package',
  'native-versions',
  'demo',
  'rewind',
];

export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    const rankOf = ({ moduleId }: TestSpecification) =>
      LONG_FOR_THEIR_SIZE.toReversed().indexOf(basename(moduleId, '.test.ts'));
    const projects = sorted.map(({ project }) => project);
    return sorted.sort((a, b) => projects.indexOf(a.project) - projects.indexOf(b.project) || rankOf(b) - rankOf(a));
  }
}
