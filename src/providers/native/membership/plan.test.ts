import { describe, expect, it } from 'vitest';
import type { MemberStatus } from '../../../api/cluster-status.js';
import type { Observation } from '../../../clients/etcd/survey.js';
import { planMembers, planWorkloads } from './plan.js';
import type { PeerView } from './steps.js';
import { upgradePathOf } from './upgrade-path.js';

/**
 * Describes peers `p0`, `p1` and so on, each by its traits. With none, a peer is a healthy voter.
 * Returns the next step as text.
 */
function next(size: number, traits: string[], health: Observation['health'] = 'Healthy'): string {
  const spec = { provider: 'native', version: '3.6.18', deletionPolicy: 'Delete', paused: false } as const;
  const members: MemberStatus[] = [];
  const peers = traits.map((text, ordinal): PeerView => {
    const is = (trait: string) => text.split(' ').includes(trait);
    const name = `p${ordinal}`;
    const role = is('learner') ? 'Learner' : is('leader') ? 'Leader' : 'Follower';
    const healthy = !is('silent') && !is('stopped');
    const position = { raftIndex: 5000, raftAppliedIndex: is('lagging') ? 1 : 5000 };
    if (!is('unlisted'))
      members.push({ id: name, name, role, healthy, peerURLs: [name], clientURLs: [], alarms: [], ...position });
    return {
      name,
      ordinal,
      placementId: 'east',
      context: 'east',
      peerUrl: name,
      clientUrl: name,
      initialCluster: [],
      bridge: null,
      spec: is('behind') ? { ...spec, args: ['--old'] } : spec,
      target: spec,
      retirement: is('retiring') ? { removeFirst: is('first'), keepVolume: false } : null,
      overdueSince: is('overdue') ? 'noon' : undefined,
      volume: (['Small', 'Growing'] as const).find(is),
      behind: is('behind'),
      state: (['Joining', 'Leaving', 'Removed'] as const).find(is) ?? 'Joined',
      bootstrap: is('founder') ? 'New' : 'Existing',
      memberId: is('unrecorded') ? null : name,
      provisioned: !is('unrecorded'),
      drift: is('drifted') ? ['differs'] : [],
      volumeLost: is('no-volume'),
      pod: {
        outdated: is('outdated'),
        running: !is('stopped'),
        ready: healthy,
        restarted: is('restarted'),
        failed: is('failed'),
        state: 'crashing',
      },
    };
  });
  const known = peers.filter((_, index) => traits[index] !== 'stranger');
  const goal = { voters: new Map([['east', size]]), upgradePath: upgradePathOf(spec, known), replacesByItself: true };
  const step =
    planWorkloads(goal, known, traits.length > 0) ??
    planMembers(goal, known, { health, reason: 'Healthy', message: '', members });
  if ('wanted' in step && step.wanted) return `asks for ${Object.values(step.wanted).map(String).join(' ')}`;
  if ('requeue' in step && step.requeue)
    return `${step.requeue.outcome} ${step.requeue.reason}: ${step.requeue.message}`;
  return 'peer' in step ? `${step.action} ${step.peer.name}` : step.action;
}

type Case = [what: string, size: number, peers: string[], step: string];

describe.each<[string, Case[]]>([
  [
    'growing',
    [
      ['founds a cluster once', 3, [], 'FoundCluster'],
      ['records a founder that answers', 2, ['Joining founder silent', 'Joining founder'], 'RecordJoined p1'],
      ['adds one peer at a time', 5, ['', '', ''], 'CreatePeer'],
      ['tells etcd before making a pod', 2, ['', 'Joining unrecorded unlisted drifted'], 'AddMember p1'],
      ['finds a learner that was added before a crash', 2, ['', 'Joining unrecorded learner'], 'RecordLearner p1'],
      ['waits for the learner to answer', 2, ['', 'Joining learner silent'], 'wait LearnerNotReady'],
      ['waits for the learner to catch up', 2, ['leader', 'Joining learner lagging'], 'wait LearnerNotReady'],
      ['promotes before adding another', 5, ['', 'Joining learner'], 'AddMember p1'],
      ['finds a promotion that was made before a crash', 2, ['', 'Joining'], 'RecordJoined p1'],
      ['adds nobody while a voter is down', 5, ['', 'silent', ''], 'wait MemberNotReady'],
      ['stops at a member that it did not add', 5, ['', '', 'stranger'], 'blocked UnknownMember'],
    ],
  ],
  [
    'shrinking',
    [
      ['stores the choice of the newest first', 1, ['', '', ''], 'MarkLeaving p2'],
      ['prefers a member that is down', 2, ['silent', '', ''], 'MarkLeaving p0'],
      ['prefers a learner to any voter', 3, ['silent', '', '', 'Joining learner'], 'MarkLeaving p3'],
      ['finishes one removal before another', 1, ['silent', 'Leaving', '', ''], 'RemoveMember p1'],
      ['takes the choice back when another member has failed', 2, ['silent', '', 'Leaving'], 'MarkStaying p2'],
      ['takes the choice back when the spec is reverted', 3, ['', '', 'Leaving'], 'MarkStaying p2'],
      [
        'keeps a voter that the others cannot do without',
        2,
        ['silent', '', 'no-volume'],
        'blocked QuorumAtRisk: Cannot remove p2: 1 of the 2 other voters healthy, and 2 needed. Repair p0 first',
      ],
      ['finds a removal that was made before a crash', 2, ['', '', 'Leaving unlisted'], 'RecordRemoved p2'],
      ['deletes a workload only after the removal', 2, ['', '', 'Removed unlisted'], 'DeleteWorkload p2'],
    ],
  ],
  [
    'restarting',
    [
      ['takes the leader last', 3, ['leader behind', '', 'behind'], 'Advance p2'],
      [
        'restarts one member before it gives the spec to the next',
        3,
        ['leader behind', 'behind', 'outdated'],
        'Restart p2',
      ],
      ['halts while a restarted member is not back', 3, ['leader behind', 'stopped', 'behind'], 'wait MemberNotReady'],
      ['calls for help when it keeps failing', 3, ['leader behind', 'stopped failed', 'behind'], 'blocked PodFailing'],
      [
        'repairs the others before it tries the new spec again',
        3,
        ['', 'drifted', 'behind drifted'],
        'ApplyWorkload p2',
      ],
      ['halts while it catches up', 3, ['leader behind', 'lagging', 'behind'], 'wait MemberNotReady'],
      ['gives a reverted spec to the member that is stuck', 3, ['leader', 'stopped behind', ''], 'Advance p1'],
      ['and then restarts it', 3, ['leader', 'stopped outdated', ''], 'Restart p1'],
      [
        'keeps a spec that only fails from a second member',
        5,
        ['stopped behind', 'behind', 'behind', 'behind', 'silent restarted'],
        'wait MemberNotReady',
      ],
      ['restarts the leader last when all are out of date', 3, ['leader outdated', 'outdated', ''], 'Restart p1'],
      ['grows the volumes afterwards', 2, ['Growing', 'Small'], 'GrowVolume p1'],
      ['and waits for them', 2, ['Growing', ''], 'wait VolumeGrowing'],
      ['finishes when all is well', 3, ['leader', '', ''], 'Finish'],
    ],
  ],
  [
    'after a loss',
    [
      ['asks to replace a member without data', 3, ['', 'no-volume stopped', ''], 'asks for ReplaceMember p1'],
      ['restarts no pod whose claim is being deleted', 3, ['', 'no-volume outdated stopped', ''], 'asks for'],
      [
        'keeps the volume of a member that someone else removed',
        3,
        ['', 'unlisted', ''],
        'asks for ReplaceMember p1 true',
      ],
      ['waits out a brief outage', 3, ['', 'stopped', ''], 'wait MemberNotReady'],
      [
        'keeps the volume of a member that stays down',
        3,
        ['', 'stopped overdue', ''],
        'asks for ReplaceMember p1 true',
      ],
      ['spares one that has come back since the poll', 3, ['', 'overdue', ''], 'Finish'],
      ['spares the first to get a spec', 3, ['behind', 'stopped overdue', 'behind'], 'blocked RolloutHalted'],
      [
        'gives up on a learner that never starts',
        3,
        ['', '', 'Joining learner stopped overdue'],
        'asks for ReplaceMember p2 false',
      ],
      ['removes a dead member first', 3, ['', 'retiring stopped', ''], 'MarkLeaving p1'],
      ['gives a healthy one its successor first', 3, ['', 'retiring', ''], 'CreatePeer'],
      ['and removes it once that votes', 3, ['', 'retiring', '', ''], 'MarkLeaving p1'],
      ['unless it was told otherwise', 3, ['', 'retiring first', ''], 'MarkLeaving p1'],
      [
        'replaces one at a time when several claims are being deleted',
        3,
        ['retiring no-volume', 'no-volume', ''],
        'CreatePeer',
      ],
      ['even when all are', 3, ['retiring no-volume', 'no-volume', 'no-volume', ''], 'MarkLeaving p0'],
      [
        'takes a dead member before one that still serves',
        3,
        ['no-volume', 'stopped overdue', ''],
        'asks for ReplaceMember p1',
      ],
      [
        'gives up no sound member for one whose claim is being deleted',
        3,
        ['retiring first', 'no-volume', ''],
        'CreatePeer',
      ],
      ['replaces a dead member while a new CA waits', 3, ['outdated', 'stopped overdue', 'outdated'], 'asks for'],
      ['never removes the only member', 1, ['retiring first'], 'CreatePeer'],
      ['halts at a voter that has become a learner', 3, ['behind', 'learner', 'behind'], 'blocked MemberChanged'],
      ['lets the user remove the member that lost its data', 2, ['no-volume', '', ''], 'MarkLeaving p0'],
    ],
  ],
])('%s', (_topic, cases) => {
  it.each(cases)('%s', (_what, size, peers, step) => {
    expect(next(size, peers).slice(0, step.length)).toBe(step);
  });
});

it.each(['Unknown', 'Unavailable'] as const)('changes no member while health is %s', (health) => {
  const situations = [
    ['', '', 'Leaving unlisted'],

    ['', 'Joining learner'],
    ['outdated', ''],
    ['', '', ''],
  ];
  for (const peers of situations) {
    for (const size of [1, 2, 5]) expect(next(size, peers, health)).toMatch(/^wait NoQuorum/);
  }
});

it.each([
  [
    'keeps a spec that only fails from a member that has just stopped',
    ['stopped behind', 'behind', 'stopped'],
    'wait NoQuorum',
  ],
  [
    'gives a corrected spec to a cluster that is all down',
    ['stopped behind', 'stopped behind', 'stopped behind'],
    'Advance p0',
  ],
  ['and to the next member once the first runs', ['silent', 'stopped behind', 'stopped behind'], 'Advance p1'],
  ['keeps a voter that was to leave', ['', 'Leaving stopped'], 'MarkStaying p1'],
  ['gives it to every founder', ['Joining founder stopped', 'Joining founder stopped behind'], 'Advance p1'],
])('without quorum, %s', (_what, peers, step) => {
  expect(next(peers.length, peers, 'Unavailable').slice(0, step.length)).toBe(step);
});
