import fc from 'fast-check';
import { isObject } from '../../src/lib/json.js';
import { oddNumber, oddText, oddValue } from './fuzzing.js';

/** The part of OpenAPI 3.0's schemas that the hub's document uses. */
export interface Schema {
  $ref?: string;
  type?: string;
  enum?: unknown[];
  oneOf?: Schema[];
  anyOf?: Schema[];
  allOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  items?: Schema;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  pattern?: string;
}

export interface Vocabulary {
  /** The schemas by name, for `$ref`. */
  schemas: Record<string, Schema>;
  /** Valid manifests. A value for a schema of one of their kinds stays close to such a manifest. */
  manifests: { kind: string }[];
  /** Sound texts for the fields whose names match. These are the only source of addresses. */
  texts: [field: RegExp, texts: string[]][];
}

function mostly<T>(weight: number, usual: fc.Arbitrary<T>, ...rare: fc.Arbitrary<T>[]): fc.Arbitrary<T> {
  return fc.oneof({ weight, arbitrary: usual }, ...rare);
}

/** Values that mostly fit a schema, so that a request gets past validation, and now and then do not. */
export class SchemaValues {
  constructor(private readonly vocabulary: Vocabulary) {}

  of(schema: Schema, field = '', sample?: unknown): fc.Arbitrary<unknown> {
    if (schema.$ref) return this.of(this.vocabulary.schemas[schema.$ref.split('/').at(-1)!]!, field, sample);
    const alternatives = schema.oneOf ?? schema.anyOf ?? schema.allOf;
    if (alternatives) return fc.oneof(...alternatives.map((one) => this.of(one, field, sample)));
    const fitting = this.fitting(schema, field, sample);
    const isLeaf = sample !== undefined && !isObject(sample);
    return mostly(60, isLeaf ? mostly(12, fc.constant(sample), fitting) : fitting, oddValue);
  }

  private fitting(schema: Schema, field: string, sample: unknown): fc.Arbitrary<unknown> {
    const { type, minimum = 0, maximum = 2 ** 53 - 1 } = schema;
    if (schema.enum) return fc.constantFrom(...schema.enum);
    if (type === 'boolean') return fc.boolean();
    if (type === 'integer' || type === 'number')
      return mostly<number>(4, fc.constantFrom(minimum, minimum + 1, maximum), oddNumber);
    if (type === 'string') return this.text(schema, field);
    if (type === 'array') return fc.array(this.of(schema.items ?? {}, field), { minLength: 1, maxLength: 2 });
    return type === 'object' ? this.object(schema, field, sample) : oddValue;
  }

  private text({ pattern = '', maxLength = Infinity }: Schema, field: string): fc.Arbitrary<string> {
    const { texts } = this.vocabulary;
    const fits = (text: string) => text.length <= maxLength && new RegExp(pattern).test(text);
    const sound = (texts.find(([name]) => name.test(field))?.[1] ?? texts.flatMap(([, all]) => all)).filter(fits);
    return sound.length > 0 ? mostly(3, fc.constantFrom(...sound), oddText) : oddText;
  }

  private object(schema: Schema, field: string, given: unknown): fc.Arbitrary<unknown> {
    const { properties, required = [], additionalProperties: values } = schema;
    if (!properties) {
      const entries = fc.dictionary(this.text({}, field), this.of(isObject(values) ? values : {}, field), {
        maxKeys: 2,
      });
      return given === undefined ? entries : mostly<unknown>(5, fc.constant(given), entries);
    }
    const near = (sample: unknown) => {
      const fields = Object.entries(properties).map(([name, property]) => {
        const usual = isObject(sample) ? sample[name] : undefined;
        const value = this.of(property, name, usual);
        // About one optional field of each object is added.
        const rarity = Object.keys(properties).length * (sample ? 2 : 1);
        return [
          name,
          usual !== undefined || required.includes(name) ? value : mostly(rarity, fc.constant(undefined), value),
        ];
      });
      return fc.record(Object.fromEntries(fields));
    };
    const samples = this.vocabulary.manifests.filter(({ kind }) => properties.kind?.enum?.includes(kind));
    return samples.length > 0 ? fc.oneof(...samples.map(near)) : near(given);
  }
}
