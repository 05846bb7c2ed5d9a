/** Which changes are asked for. */
export interface Span {
  prefix?: string;
  key?: string;
  keyBase64?: string;
  since?: string;
  until?: string;
}
