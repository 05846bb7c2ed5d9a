import fc from 'fast-check';
import { expect, it } from 'vitest';
import { expiredBackups } from './retention.js';

const now = new Date('2026-01-31T00:00Z');

/**
 * One letter for each day, oldest first: good, proven by a drill, flagged, or good and of another cluster.
 * Capitals are of an earlier lineage, and E is an empty one.
 */
function remaining(days: string, retention: object): string {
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
  ['ggggg', { daily: 3 }, '--ggg'],
  ['gggfg', { daily: 3, keep: 1 }, '-gg-g'],
  // The last of these days is a Friday.
  ['gggggggggggggg', { weekly: 3 }, '-g------g----g'],
  ['gggggggggggggg', { weekly: 2, maxAge: '2d' }, '--------g---gg'],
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

it.each([
  [{ monthly: 2 }, 'UTC', ['2026-10-31T23:30Z', '2026-11-01T06:30Z']],
  [{ monthly: 2 }, 'Europe/Berlin', ['2026-10-31T22:30Z', '2026-11-01T06:30Z']],
  // New York has two hours that are called 1 a.m. that night.
  [{ hourly: 2 }, 'America/New_York', ['2026-11-01T05:30Z', '2026-11-01T06:30Z']],
])('counts %j by the clocks of %s', (retention, timeZone, kept) => {
  const backups = [
    '2026-10-31T22:30Z',
    '2026-10-31T23:30Z',
    '2026-11-01T05:10Z',
    '2026-11-01T05:30Z',
    '2026-11-01T06:30Z',
  ].map((time) => ({ time, source: 'orders', takenAt: new Date(time), good: true, holdsData: true, proven: false }));
  const gone = expiredBackups(backups, retention, new Date('2026-11-02'), timeZone);
  expect(backups.filter((backup) => !gone.includes(backup)).map(({ time }) => time)).toEqual(kept);
});
