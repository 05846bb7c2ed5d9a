import fc from 'fast-check';
import { expect, it } from 'vitest';
import { expiredBackups } from './retention.js';

const now = new Date('2026-01-31T00:00Z');

/**
 * One letter for each day, oldest first: good, proven by a drill, flagged, or good and of another cluster.
 * Capitals are of an earlier lineage, and E is an empty one.
 */
function remaining(days: string, retention: { keep?: number; maxAge?: string }): string {
  const backups = days.split('').map((letter, index) => ({
    letter,
    source: letter === 'o' ? 'other' : 'orders',
    takenAt: new Date(+now - (days.length - index) * 86_400_000),
    lineage: letter < 'a' ? 'earlier' : 'current',
    good: !'fFE'.includes(letter),
    holdsData: letter !== 'E',
    proven: letter === 'p',
  }));
  const gone = expiredBackups(backups, retention, now);
  return backups.map((backup) => (gone.includes(backup) ? '-' : backup.letter)).join('');
}

it.each([
  ['ggggg', { keep: 2 }, '---gg'],
  ['ggggg', { maxAge: '3d' }, '--ggg'],
  ['ggggg', { keep: 4, maxAge: '2d' }, '---gg'],
  ['ggggg', { maxAge: '1h' }, '----g'],
  ['gfffg', { keep: 2 }, 'gfffg'],
  ['fgfgg', { keep: 2 }, '---gg'],
  ['ffgfg', { keep: 5 }, 'ffgfg'],
  ['ffff', { keep: 1, maxAge: '1h' }, 'ffff'],
  ['ppggg', { keep: 1 }, '-p--g'],
  ['ooggg', { keep: 2 }, '-o-gg'],
  ['GGggg', { keep: 2 }, '-G-gg'],
  ['GGggg', { maxAge: '1h' }, '-G--g'],
  ['GFFEgg', { keep: 1 }, 'G-F--g'],
  ['FGgg', { keep: 1 }, '-G-g'],
  ['ggggg', {}, 'ggggg'],
])('turns %s under %j into %s', (days, retention, result) => {
  expect(remaining(days, retention)).toBe(result);
});

it('always keeps the last good backup, and no flagged one changes which good ones stay', () => {
  const retention = fc.record({ keep: fc.integer({ min: 1, max: 5 }) });
  const property = fc.property(fc.stringMatching(/^[gpf]{0,12}$/), retention, (days, rule) => {
    const result = remaining(days, rule);
    const lastGood = Math.max(days.lastIndexOf('g'), days.lastIndexOf('p'));
    expect(result[lastGood]).toBe(days[lastGood]);
    const ofGood = result.split('').filter((_, index) => days[index] !== 'f');
    expect(ofGood.join('')).toBe(remaining(days.replaceAll('f', ''), rule));
  });
  fc.assert(property, { seed: 4 });
});
