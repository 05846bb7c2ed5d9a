import type { Declaration } from '../../core/contract/provider.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import { checkReservedKeys, OWN_CERTIFICATES } from '../operator-kit/checks.js';
import { optionsOf } from './foreign/options.js';
import { SCOPE_ANNOTATION } from './translation.js';

function checkOptions(declaration: Declaration): FieldProblem[] {
  const { tlsSecrets, installOperator, serviceName, flavour, priorityClassName } = optionsOf(declaration);
  const { pod, expose } = declaration.spec;
  const tls = declaration.spec.tls?.enabled;
  const clientSide = [tlsSecrets?.server, tlsSecrets?.client];
  return [
    // With only one of server and client, the operator ignores the cluster or crashes.
    ...problemIf(
      tlsSecrets && !clientSide.every((name) => Boolean(name) === tls),
      'spec.providerOptions.tlsSecrets',
      tls
        ? 'Needs both server and client. Without it, the hub issues all three.'
        : 'Without TLS it takes only peer. Remove server and client.',
    ),
    ...problemIf(
      installOperator && declaration.annotations[SCOPE_ANNOTATION] === 'clusterwide',
      'spec.providerOptions.installOperator',
      `That operator serves one namespace, and skips a cluster with the annotation ${SCOPE_ANNOTATION}. Remove one.`,
    ),
    ...problemIf(
      serviceName && flavour === 'original',
      'spec.providerOptions.serviceName',
      "Only ON2IT's fork has this. Remove it.",
    ),
    ...problemIf(
      expose?.annotations && flavour === 'original',
      'spec.expose.annotations',
      "Only ON2IT's fork has this. Remove it.",
    ),
    ...problemIf(
      priorityClassName && pod?.priorityClassName,
      'spec.providerOptions.priorityClassName',
      'Is also set in spec.pod. Remove one.',
    ),
    ...problemIf(tlsSecrets && expose?.hostnames?.length, 'spec.expose.hostnames', OWN_CERTIFICATES),
  ];
}

/** The operator makes these checks too, and reports them only in its log. */
export function check(declaration: Declaration): FieldProblem[] {
  const { spec } = declaration;
  return [
    ...checkReservedKeys(spec, 'labels', /^(app$|etcd_)/, 'The operator'),
    ...checkReservedKeys(spec, 'annotations', /^etcd\.version$/, 'The operator'),
    ...checkOptions(declaration),
  ];
}
