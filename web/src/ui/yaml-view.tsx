import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { syntaxHighlighting } from '@codemirror/language';
import { EditorState } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';

export interface YamlProps {
  label: string;
  text: string;
  onChange?: (text: string) => void;
}

export default function YamlView({ label, text, onChange }: YamlProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const report = useEffectEvent((typed: string) => typed !== text && onChange?.(typed));
  const firstText = useEffectEvent(() => text);
  const readOnly = !onChange;

  useEffect(() => {
    // Tab is left unbound, so that the keyboard can leave the editor.
    const extensions = [
      yaml(),
      syntaxHighlighting(classHighlighter),
      lineNumbers(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorState.readOnly.of(readOnly),
      EditorView.contentAttributes.of({ 'aria-label': label }),
      EditorView.theme({ '.cm-content': { minHeight: readOnly ? '0' : '320px' } }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && report(state.doc.toString())),
    ];
    const created = new EditorView({ parent: parent.current ?? undefined, doc: firstText(), extensions });
    view.current = created;
    return () => created.destroy();
  }, [label, readOnly]);

  // While it is editable, the editor is where the text comes from.
  useEffect(() => {
    const doc = view.current?.state.doc;
    if (readOnly && doc && doc.toString() !== text)
      view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  }, [text, readOnly]);

  return <div ref={parent} />;
}
