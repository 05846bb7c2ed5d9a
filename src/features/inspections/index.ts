// What other features may use.
export { OTHER_PREFIXES, type PrefixFigures } from './prefix-tally.js';
export { HistoryStore, type PolledRevisions } from './history/history.store.js';
