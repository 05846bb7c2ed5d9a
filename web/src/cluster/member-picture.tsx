import { Crown } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Member } from '../api/types';
import { ICONS } from '../ui/status';
import { nameOf, stateOf } from './member-state';

const [WIDTH, HEIGHT, RADIUS] = [300, 176, 16];
const LONGEST_LABEL = 13;

/** A long name keeps its end, since that is where members' names differ. */
function labelOf(member: Member): string {
  const name = nameOf(member);
  return name.length > LONGEST_LABEL ? `…${name.slice(1 - LONGEST_LABEL)}` : name;
}

/** Members keep their places on a ring, so that a change of leader is seen to move the crown. */
function placeOf(index: number, total: number): { x: number; y: number; isAbove: boolean } {
  const angle = (2 * Math.PI * index) / total;
  const lowest = -Math.cos((2 * Math.PI * Math.floor(total / 2)) / total);
  const depth = total > 1 ? (1 - Math.cos(angle)) / (1 + lowest) : 0.5;
  return {
    x: WIDTH / 2 + (total > 4 ? 108 : 84) * Math.sin(angle),
    y: 44 + depth * (HEIGHT - 88),
    isAbove: depth < 0.3,
  };
}

export function MemberPicture({ members, isKnown }: { members: Member[]; isKnown: boolean }): ReactNode {
  const nodes = members.map((member, index) => ({
    member,
    ...placeOf(index, members.length),
    ...stateOf(member, isKnown),
  }));
  const leader = isKnown ? nodes.find(({ member }) => member.role === 'Leader') : undefined;
  const described = nodes.map(({ member, word }) => `${nameOf(member)}: ${member.role}, ${word}`).join('. ');
  return (
    <svg className="picture" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={described}>
      {leader &&
        nodes.map(({ member, x, y, tone }) => (
          <line key={member.id} data-tone={tone} x1={leader.x} y1={leader.y} x2={x} y2={y} />
        ))}
      {nodes.map((node) => {
        const { member, x, y, tone, isAbove } = node;
        const Icon = node === leader ? Crown : ICONS[tone];
        return (
          <g key={member.id} data-tone={tone} transform={`translate(${x} ${y})`}>
            <circle r={RADIUS} strokeDasharray={member.role === 'Learner' ? '3 3' : undefined} />
            <Icon x={-7.5} y={-7.5} size={15} />
            <text y={isAbove ? -RADIUS - 7 : RADIUS + 15} fontWeight={node === leader ? 600 : undefined}>
              {labelOf(member)}
            </text>
          </g>
        );
      })}
    </svg>
  );
}
