import { Checkbox, NativeSelect, Textarea, TextInput } from '@mantine/core';
import { type ReactNode } from 'react';
import { problemOf } from '../api/client';
import { formatLabels } from '../ui/format';
import { Failure } from '../ui/states';
import { isDraft, isWithin, valueAt, withValue, type Draft } from './paths';

export interface Control {
  label: string;
  description?: string;
  error?: string;
  value: unknown;
  onChange: (value: unknown) => void;
}

export interface Field {
  /** The field's path in the request, which is also how the hub names the field in a refusal. */
  path: string;
  label: string;
  kind?: keyof typeof CODECS | 'password' | 'verbatim' | 'textarea' | 'checkbox';
  /** Makes the field a choice. The value '' leaves the field out. */
  options?: (string | { value: string; label: string })[];
  render?: (control: Control) => ReactNode;
  help?: string;
  placeholder?: string;
  required?: boolean;
  disabled?: boolean;
  /** The field takes a whole line. */
  whole?: boolean;
}

const wordsOf = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

/** Text that cannot be parsed is sent as it was typed, so that the hub's refusal names the field. */
const CODECS = {
  text: (text: string): unknown => text,
  number: (text: string): unknown => (/^\d+$/.test(text) ? Number(text) : text),
  list: wordsOf,
  boolean: (text: string): unknown => text === 'true',
  lines: (text: string): unknown => text.split(/\s*\n\s*/),
  labels: (text: string): unknown =>
    Object.fromEntries(wordsOf(text).map((label) => /^([^=]*)=?(.*)$/.exec(label)?.slice(1) ?? [])),
};

function textOf(value: unknown, kind: Field['kind']): string {
  if (Array.isArray(value)) return value.join(kind === 'lines' ? '\n' : ', ');
  if (isDraft(value)) return formatLabels(value as Record<string, string>);
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';
}

function controlOf(field: Field, { value, onChange, ...texts }: Control): ReactNode {
  const { kind = 'text', options, placeholder, required, disabled } = field;
  if (kind === 'checkbox') {
    return (
      <Checkbox
        {...texts}
        disabled={disabled}
        checked={value === true}
        onChange={(event) => onChange(event.target.checked)}
      />
    );
  }
  const text = textOf(value, kind);
  const common = {
    ...texts,
    required,
    disabled,
    onChange: ({ target }: { target: { value: string } }): void => {
      if (kind === 'password' || kind === 'verbatim' || kind === 'textarea') onChange(target.value || undefined);
      else onChange(target.value.trim() ? CODECS[kind](target.value.trim()) : undefined);
    },
  };
  if (options) {
    const isListed = options.some((option) => (typeof option === 'string' ? option : option.value) === text);
    const unlisted = isListed ? [] : [{ value: text, label: text || 'Choose…' }];
    return <NativeSelect {...common} value={text} data={[...unlisted, ...options]} />;
  }
  // The text is the input's own while it is typed: "a," must not become "a".
  const typed = { ...common, placeholder, defaultValue: text, spellCheck: false, autoCapitalize: 'off' };
  if (kind === 'textarea' || kind === 'lines')
    return <Textarea {...typed} rows={3} resize="vertical" classNames={{ input: 'mono' }} />;
  return (
    <TextInput
      {...typed}
      type={kind === 'password' ? kind : 'text'}
      autoComplete={kind === 'password' ? 'new-password' : 'off'}
    />
  );
}

interface Props {
  fields: Field[];
  draft: Draft;
  onChange: (draft: Draft, path: string) => void;
  error?: Error | null;
}

export function Fields({ fields, draft, onChange, error }: Props): ReactNode {
  const problems = problemOf(error)?.errors ?? [];
  return (
    <div className="fields">
      {fields.map((field) => {
        const { path, label, help, kind, whole } = field;
        const control: Control = {
          label,
          description: help,
          error: problems.find((problem) => isWithin(problem.path, path))?.message,
          value: valueAt(draft, path),
          onChange: (value) => onChange(withValue(draft, path, value), path),
        };
        const isWhole = whole || kind === 'checkbox' || kind === 'textarea' || kind === 'lines';
        return (
          <div key={path} className={isWhole ? 'whole' : undefined}>
            {field.render ? field.render(control) : controlOf(field, control)}
          </div>
        );
      })}
    </div>
  );
}

/** The part of a refusal that no field shows. */
export function FormFailure({ fields, error }: Pick<Props, 'fields' | 'error'>): ReactNode {
  return <Failure error={error} isShown={(path) => fields.some((field) => isWithin(path, field.path))} />;
}
