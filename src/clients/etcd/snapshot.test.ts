import { expect, it } from 'vitest';
import type { MemberStatus } from '../../api/cluster-status.js';
import { survivorsOf } from './snapshot.js';

it('puts the survivor that is furthest ahead first, and leaves out those that cannot give a sound snapshot', () => {
  const members = [
    { name: 'behind', revision: 7, raftAppliedIndex: 9 },
    { name: 'silent' },
    { name: 'level', revision: 8, raftAppliedIndex: 10 },
    { name: 'ahead', revision: 8, raftAppliedIndex: 11 },
    { name: 'learner', revision: 9, role: 'Learner' },
    { name: 'corrupt', revision: 9, alarms: ['CORRUPT'] },
  ].map((member) => ({ role: 'Follower', alarms: [], ...member }) as MemberStatus);
  expect(survivorsOf(members).map(({ name }) => name)).toEqual(['ahead', 'level', 'behind']);
});
