// Tests use the hub's own clients, which refuse a write outside a lease unless it says that it needs none.
import { aroundAll } from 'vitest';
import { withoutLease } from '../../src/lib/fence.js';

aroundAll((runSuite) => withoutLease(runSuite));
