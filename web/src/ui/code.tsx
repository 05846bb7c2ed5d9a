import { ActionIcon, CopyButton } from '@mantine/core';
import { Check, Copy } from 'lucide-react';
import { lazy, Suspense, type ReactNode } from 'react';
import { Loading } from './states';
import type { YamlProps } from './yaml-view';

const YamlView = lazy(() => import('./yaml-view'));

/** The YAML is editable if `onChange` is given. */
export function Yaml(props: YamlProps): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <YamlView {...props} text={props.onChange ? props.text : props.text.replace(/\n$/, '')} />
    </Suspense>
  );
}

/** One line to copy. A browser gives no clipboard to a page on plain HTTP, so a click selects it all too. */
export function Copyable({ text }: { text: string }): ReactNode {
  return (
    <div className="code command">
      <code className="mono wrap" style={{ userSelect: 'all', paddingBlock: 5 }}>
        {text}
      </code>
      {isSecureContext && (
        <CopyButton value={text}>
          {({ copied, copy }) => (
            <ActionIcon variant="subtle" color="gray" aria-label={copied ? 'Copied' : 'Copy'} onClick={copy}>
              {copied ? <Check /> : <Copy />}
            </ActionIcon>
          )}
        </CopyButton>
      )}
    </div>
  );
}
