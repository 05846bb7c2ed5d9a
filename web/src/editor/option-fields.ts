import type { Field } from '../forms/fields';

interface Schema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
}

const ON_OR_OFF = [
  { value: '', label: 'The default' },
  { value: 'true', label: 'On' },
  { value: 'false', label: 'Off' },
];

function controlFor({ type = [], enum: choices, items }: Schema): Pick<Field, 'kind' | 'options'> | undefined {
  const types = [type].flat();
  if (types.includes('boolean')) return { kind: 'boolean', options: ON_OR_OFF };
  const options = choices && [{ value: '', label: 'Not set' }, ...choices.map(String)];
  if (types.includes('integer')) return { kind: 'number', options };
  if (types.includes('string')) return { options };
  return items?.type === 'string' ? { kind: 'list' } : undefined;
}

/** A field for each of a provider's options that fits one. A nested option needs a description. The rest is for YAML. */
export function optionFields({ properties = {} }: Schema = {}, parents: string[] = []): Field[] {
  return Object.entries(properties).flatMap(([name, schema]) => {
    const [control, label] = [controlFor(schema), [...parents, name].join('.')];
    if (!control) return optionFields(schema, [...parents, name]);
    if (parents.length > 0 && !schema.description) return [];
    return [{ ...control, path: `spec.providerOptions.${label}`, label, help: schema.description }];
  });
}
