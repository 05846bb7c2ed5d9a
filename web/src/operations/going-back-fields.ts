import type { Field } from '../forms/fields';
import type { Draft } from '../forms/paths';

export function pastFields(): Field[] {
  return [
    { path: 'time', label: 'As of the time', placeholder: '20m ago, or 14:31 UTC', whole: true },
    { path: 'revision', label: 'Or the revision', kind: 'number' },
    { path: 'backup', label: 'Or the backup', placeholder: 'Its name' },
  ];
}

export function restoreKeysFields(draft: Draft): Field[] {
  return [
    draft.prefixBase64 === undefined
      ? { path: 'prefix', label: 'Prefix', kind: 'verbatim', placeholder: 'Every key' }
      : { path: 'prefixBase64', label: 'Prefix, in base64', help: 'Its bytes are not text.' },
    { path: 'kubernetesNamespace', label: 'Only the Kubernetes namespace', placeholder: 'Any' },
    ...pastFields(),
    {
      path: 'mode',
      label: 'Keys that exist now',
      options: [
        { value: '', label: 'Leave them alone' },
        { value: 'Exact', label: 'Revert them, and delete newer ones' },
      ],
    },
    {
      path: 'endedLeases',
      label: 'Keys whose lease has ended',
      options: [
        { value: '', label: 'Leave them out' },
        { value: 'Detach', label: 'Put them back with no lease' },
      ],
    },
  ];
}

/** There is nothing to plan until a point is named. */
export function withPast(entered: Draft): Draft | undefined {
  return (entered.time ?? entered.revision ?? entered.backup) === undefined ? undefined : entered;
}

/** A form leaves an empty field out, but the hub wants the empty prefix said. */
export function restoreKeysRequest(entered: Draft): Draft | undefined {
  return withPast(entered.prefixBase64 === undefined ? { prefix: '', ...entered } : entered);
}
