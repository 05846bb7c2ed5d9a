import type { ClusterSpec } from '../../api/cluster.js';
import { hasLogins, isOpenLoadBalancer } from '../../api/exposure.js';
import type { Declaration } from '../../core/contract/provider.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';

const RANGES = 'spec.expose.loadBalancerSourceRanges';

export function checkExposure({ name, spec }: Declaration): FieldProblem[] {
  const { serviceName = '', type, nodePort, loadBalancerClass, loadBalancerSourceRanges } = spec.expose ?? {};
  const onlyForBalancers = 'Applies only to the type LoadBalancer. Set spec.expose.type, or remove it.';
  return [
    ...problemIf(
      isOpenLoadBalancer(spec) && !hasLogins(spec),
      'spec.expose.type',
      `With no TLS and no login, a load balancer would let anyone read and change the data. Turn on spec.tls or spec.auth.enabled, or name your own networks in ${RANGES}.`,
    ),
    ...problemIf(
      new RegExp(`^${name}-(peers|probe|\\d+(-.*)?)$`).test(serviceName),
      'spec.expose.serviceName',
      "The hub uses this name for the members' own Services. Choose another.",
    ),
    ...problemIf(
      nodePort && type === 'ClusterIP',
      'spec.expose.nodePort',
      'Needs the type NodePort or LoadBalancer. Set spec.expose.type, or remove it.',
    ),
    ...problemIf(loadBalancerClass && type !== 'LoadBalancer', 'spec.expose.loadBalancerClass', onlyForBalancers),
    ...problemIf(loadBalancerSourceRanges?.length && type !== 'LoadBalancer', RANGES, onlyForBalancers),
  ];
}

export function checkBalancerClassKept({ expose: stored }: ClusterSpec, { expose: next }: ClusterSpec): FieldProblem[] {
  const staysBalancer = stored?.type === 'LoadBalancer' && next?.type === 'LoadBalancer';
  const message = `Kubernetes lets no load balancer change its class, which is ${stored?.loadBalancerClass ?? 'unset'}. Set the type to ClusterIP first. The address will change.`;
  return problemIf(
    staysBalancer && stored.loadBalancerClass !== next.loadBalancerClass,
    'spec.expose.loadBalancerClass',
    message,
  );
}

export function warnOfExposure(spec: ClusterSpec): FieldProblem[] {
  const message = `With no TLS, the load balancer is open to anyone unless etcd's own authentication is on, and passwords cross in the clear. Set ${RANGES}.`;
  return problemIf(isOpenLoadBalancer(spec), 'spec.expose.type', message);
}
