import { expect, it } from 'vitest';
import type { Declaration } from '../../../core/contract/scope.js';
import { judgeLink } from './link-check.js';

const placed = (...args: string[]) => ({ spec: { args } }) as Declaration;
const patient = placed('--election-timeout=1300');

it('wants ten of the slowest round trips within the shortest election timeout, and names the flags that would do', () => {
  expect(judgeLink(100, [placed(), placed()])).toContain('about 100 ms');
  expect(() => judgeLink(130, [patient, placed()])).toThrow('add --election-timeout=1300 and --heartbeat-interval=130');
  expect(judgeLink(130, [patient, patient])).toContain('the election timeout is 1300 ms');
});
