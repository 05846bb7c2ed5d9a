export type SeriesLabels = Record<string, string>;

export interface MetricFamily {
  name: string;
  help: string;
  type?: 'counter';
}

function escapeLabel(value: string): string {
  return /[\\"\n]/.test(value) ? value.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n') : value;
}

/**
 * Prometheus' text format, for series that are worked out afresh at each scrape.
 * The hub's own series, which do keep state, are prom-client's.
 */
export class Exposition {
  private readonly families = new Map<MetricFamily, Map<string, number>>();

  /** Skips a value that is `undefined` or NaN. Values with the same labels add up. */
  add(family: MetricFamily, labels: SeriesLabels, value: number | boolean | undefined): void {
    if (value === undefined || Number.isNaN(value)) return;
    const series = this.families.get(family) ?? new Map<string, number>();
    const key = Object.keys(labels)
      .map((name) => `${name}="${escapeLabel(labels[name] ?? '')}"`)
      .join(',');
    this.families.set(family, series.set(key, (series.get(key) ?? 0) + Number(value)));
  }

  toString(): string {
    const blocks = [...this.families].map(([{ name, help, type = 'gauge' }, series]) => {
      const lines = [...series].map(([labels, value]) => `${name}${labels && `{${labels}}`} ${value}\n`);
      return `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join('')}`;
    });
    return blocks.join('');
  }
}
