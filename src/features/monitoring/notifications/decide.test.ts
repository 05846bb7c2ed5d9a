import { expect, it } from 'vitest';
import { decide, type SubjectState } from './decide.js';
import { FORMATS } from './formats.js';
import type { Alert, Notice } from './notice.js';

const [LONG_AGO, JUST_NOW] = [new Date(0).toISOString(), new Date(99_000).toISOString()];
const alert = (severity: Alert['severity']): Alert => ({
  type: 'disk',
  severity,
  message: '',
  remedy: '',
  since: LONG_AGO,
});

it.each<[string, Alert | undefined, Partial<SubjectState> | undefined, string | undefined]>([
  ['a finding that has lasted', undefined, { severity: 'warning' }, 'opened'],
  ['a brief one', undefined, { severity: 'critical', since: JUST_NOW }, undefined],
  [
    'one that swings between the two severities',
    undefined,
    { severity: 'critical', since: JUST_NOW, unwellSince: LONG_AGO },
    'opened',
  ],
  ['one that was sent', alert('warning'), { severity: 'warning' }, undefined],
  ['one that got worse', alert('warning'), { severity: 'critical' }, 'changed'],
  ['one that is over', alert('critical'), { severity: 'ok' }, 'cleared'],
  ['one that has only just ended', alert('critical'), { severity: 'ok', since: JUST_NOW }, undefined],
  ['one that cannot be checked', alert('critical'), { severity: 'unknown', type: 'healthy' }, undefined],
  ['an inspection without a verdict', undefined, { severity: 'unknown' }, undefined],
  ['a cluster that is out of sight', undefined, { severity: 'unknown', type: 'healthy' }, 'opened'],
  ['one in a dead context', undefined, { severity: 'unknown', type: 'healthy', isSuppressed: true }, undefined],
  ['a finding that has gone', alert('warning'), undefined, 'cleared'],
])('decides on %s', (_case, open, standing, event) => {
  const rules = { now: 100_000, holdMs: 60_000, least: 'warning' } as const;
  expect(decide(open, standing && { ...alert('warning'), ...standing }, rules)?.event).toBe(event);
});

it('takes a warning for nothing when only what is critical is wanted', () => {
  const rules = { now: 100_000, holdMs: 0, least: 'critical' } as const;
  expect([undefined, alert('critical')].map((open) => decide(open, alert('warning'), rules)?.event)).toEqual([
    undefined,
    'cleared',
  ]);
});

it("keeps a member's name from calling a Slack channel", () => {
  const notice: Notice = {
    ...alert('warning'),
    namespace: 'a',
    cluster: 'b',
    message: '<!channel> & co',
    id: '',
    time: '',
    event: 'opened',
  };
  expect(FORMATS.slack(notice)).toMatchObject({
    text: 'WARNING: a/b (disk)\n&lt;!channel&gt; &amp; co',
    mrkdwn: false,
  });
});
