import { describe, expect, it } from 'vitest';
import { buildProgram } from '../program.js';
import { suggestionsFor } from './suggestions.js';

describe('completion', () => {
  const program = buildProgram();

  it.for<[string, string[]]>([
    [
      'etcdhub re',
      [
        'restore',
        'reclaim-space',
        'restart',
        'replace-member',
        'recover-quorum',
        'restore-keys',
        'rewind',
        'release',
        'replicas',
      ],
    ],
    ['etcdhub _', []],
    ['etcdhub help token ', ['create', 'list', 'revoke', 'help']],
    ['etcdhub delete orders --dr', ['--dry-run']],
    ['etcdhub apply --dry-run=s', ['--dry-run=server']],
    ["etcdhub get -l 'a in (b, c)' -o ", ['table', 'wide', 'name', 'json', 'yaml']],
    ['etcdhub get -Aow', ['-Aowide']],
    ['etcdhub get --health=D', ['--health=Degraded']],
    ['etcdhub apply -f fle', [':files']],
    ['etcdhub backup download -n shop first ', [':files']],
    ['etcdhub completion ', ['bash', 'zsh', 'fish']],
    ['etcdhub completion bash ', []],
    ['etcdhub get --server "not a URL" se', ['sets', 'secrets']],
  ])('of "%s" is %j', async ([line, values]) => {
    expect((await suggestionsFor(program, line)).map(({ value }) => value)).toEqual(values);
  });
});
