import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv, type ValidateFunction } from 'ajv';
import formats from 'ajv-formats';

type Node = Record<string, unknown>;

/** One of GitHub's OpenAPI descriptions, with a validator for any schema in it. */
export class Description {
  readonly #document: Node;
  readonly #ajv = new Ajv({
    strict: false,
    allErrors: true,
    validateSchema: false,
    inlineRefs: false,
    logger: false,
  });
  readonly #validators = new Map<string, ValidateFunction>();

  constructor(folder: string, name: string) {
    const path = join(folder, 'node_modules', name, 'generated', 'api.github.com.json');
    this.#document = JSON.parse(readFileSync(path, 'utf8'), toJsonSchema);
    formats.default(this.#ajv);
    // An App's real address, `1+name[bot]@…`, is not a strict one.
    this.#ajv.addFormat('email', /^[\w.+-]+(\[bot\])?@[\w.-]+$/);
    this.#ajv.addSchema({ components: { schemas: this.at(['components', 'schemas']) } }, 'github');
  }

  /** Walks down the keys, following references on the way. */
  at(keys: string[], from: Node | undefined = this.#document): Node | undefined {
    const node = typeof from?.$ref === 'string' ? this.at(from.$ref.split('/').slice(1)) : from;
    const [key, ...rest] = keys;
    if (key === undefined) return node;
    return node?.[key] === undefined ? undefined : this.at(rest, node[key] as Node);
  }

  /** What is wrong with a value, given the keys that lead to its schema. */
  faults(keys: string[], value: unknown): string[] {
    const schema = this.at(keys);
    if (!schema) return ['is not in the description'];
    const validate = this.#validators.get(keys.join()) ?? this.#ajv.compile(schema);
    this.#validators.set(keys.join(), validate);
    validate(value);
    return (validate.errors ?? []).map(({ instancePath, message }) => `${instancePath} ${message}`.trim());
  }
}

/** Rewrites OpenAPI's `nullable`, which Ajv takes only beside a `type` and not for an `enum`. */
function toJsonSchema(key: string, value: unknown): unknown {
  if (key === '$ref' && typeof value === 'string')
    return value.replace(/^#(?=\/components\/schemas)/, 'github#');
  if (key === 'discriminator' || key === 'example' || key === 'examples') return undefined;
  if (typeof value !== 'object' || value === null || !('nullable' in value)) return value;
  const { nullable, ...schema } = value;
  return nullable ? { anyOf: [schema, { type: 'null' }] } : schema;
}
