import { hasLogins, isOpenLoadBalancer } from '../../../api/exposure.js';
import { ok, type Inspection } from '../inspection.js';

export const exposure: Inspection = {
  cost: 'free',
  appliesTo: ({ spec }) => spec.expose?.type === 'LoadBalancer',
  inspect({ cluster: { spec } }) {
    if (!isOpenLoadBalancer(spec) || hasLogins(spec)) return ok('The load balancer has TLS, a login or source ranges.');
    return {
      severity: 'critical',
      message:
        'Whoever reaches the load balancer can read and change the data: it has no TLS, no login and no source range.',
      remedy: 'Set spec.expose.loadBalancerSourceRanges, or another spec.expose.type. Neither restarts a member.',
    };
  },
};
