// What other features may use.
export { OTHER_PREFIXES, type PrefixFigures } from './prefix-tally.js';
