import type { Declaration } from '../../core/contract/provider.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import {
  checkFlags,
  checkLearnersExist,
  checkReservedKeys,
  OWN_CERTIFICATES,
  TUNING_FLAGS,
} from '../operator-kit/checks.js';
import { clientFilesOf, cozystackOptionsOf } from './translation.js';

function checkTls(declaration: Declaration): FieldProblem[] {
  const { tls, auth, expose } = declaration.spec;
  const own = cozystackOptionsOf(declaration).tls;
  return [
    ...problemIf(
      own && Boolean(own.client) !== tls?.enabled,
      'spec.providerOptions.tls',
      tls?.enabled
        ? 'Needs client. Without providerOptions.tls, the hub issues every certificate.'
        : 'Has client, which turns TLS on. Set spec.tls.enabled too, or remove it.',
    ),
    ...problemIf(own && expose?.hostnames?.length, 'spec.expose.hostnames', OWN_CERTIFICATES),
    ...problemIf(
      own?.client && auth?.enabled && !clientFilesOf(declaration).secret,
      'spec.auth.enabled',
      'The operator has no certificate of its own, so it could no longer log in to manage the members. Remove it.',
    ),
  ];
}

export function checkCozystack(declaration: Declaration): FieldProblem[] {
  const { spec } = declaration;
  const reserved =
    /^(app\.kubernetes\.io\/(name|instance|managed-by|component)$|etcd-operator\.cozystack\.io\/|etcdhub\.dev\/)/;
  return [
    ...checkReservedKeys(spec, 'labels', reserved, 'The operator'),
    ...checkFlags(spec, TUNING_FLAGS),
    ...checkLearnersExist(spec),
    ...problemIf(spec.version?.includes('-'), 'spec.version', 'The operator takes no suffix. Use three numbers.'),
    ...checkTls(declaration),
  ];
}
